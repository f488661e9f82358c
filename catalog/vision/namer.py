"""The model that puts photos and phrases in one space. It loads torch, so only jobs import it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image
from tokenizers import Tokenizer
from transformers.image_utils import IMAGENET_STANDARD_MEAN, IMAGENET_STANDARD_STD

from catalog.vision import encoder, foreground


def _model(folder: Path) -> Any:
    """Weights in bfloat16 too save a further quarter of the time."""
    return encoder.load(folder, transformers.SiglipModel, encoder.quickest())


def of_photos(folder: Path, photos: Sequence[Image.Image]) -> np.ndarray:
    """Each is seen whole, as the model's own photos were."""
    model = _model(folder).vision_model
    squares = [
        foreground.square(p, p.width / 2, p.height / 2, max(p.size) / 2, model.config.image_size)
        for p in photos
    ]
    pixels = encoder.as_pixels(squares, IMAGENET_STANDARD_MEAN, IMAGENET_STANDARD_STD)
    return encoder.vectors(model, pixels)


def of_phrases(folder: Path, phrases: Sequence[str]) -> np.ndarray:
    """SigLIP learned from lower case, padded to full length, and reads out the last token."""
    model = _model(folder).text_model
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(length := model.config.max_position_embeddings)
    if not tokenizer.padding:  # SigLIP 2's file has it, and the first SigLIP's does not.
        tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id("</s>"))
    tokens = [own.ids for own in tokenizer.encode_batch([phrase.lower() for phrase in phrases])]
    return encoder.vectors(model, torch.tensor(tokens))
