"""The model that looks for pieces in any photo. Importing this loads torch, so only jobs do."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
import transformers
from PIL import Image
from transformers.image_utils import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

from catalog.vision import encoder
from catalog.vision.spotting import THINGS


@lru_cache(maxsize=1)
def _queries(folder: Path) -> torch.Tensor:
    model = encoder.load(folder, transformers.OwlViTForObjectDetection)
    tokenizer = transformers.CLIPTokenizer.from_pretrained(folder)
    words = tokenizer([f"a photo of {t}" for t in THINGS], padding=True, return_tensors="pt")
    with torch.inference_mode():
        return model.owlvit.get_text_features(**words.to(encoder.device())).pooler_output[None]


def propose(folder: Path, photo: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """Hundreds of boxes (left, top, right, bottom), each with a score for each of `THINGS`."""
    model = encoder.load(folder, transformers.OwlViTForObjectDetection)
    square = photo.resize((model.config.vision_config.image_size,) * 2, Image.Resampling.BICUBIC)
    pixels = encoder.as_pixels([square], OPENAI_CLIP_MEAN, OPENAI_CLIP_STD)
    with encoder.inferring():
        grid = model.image_embedder(pixels)[0].float()
    with torch.inference_mode():  # In full precision, or a small box would be pixels out.
        patches = grid.flatten(1, 2)
        scores = model.class_predictor(patches, _queries(folder))[0][0].sigmoid()
        centres, sizes = model.box_predictor(patches, grid)[0].split(2, dim=1)
    boxes = torch.hstack([centres - sizes / 2, centres + sizes / 2]).clip(0, 1)
    return boxes.cpu().numpy(), scores.cpu().numpy()
