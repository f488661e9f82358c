"""The frozen photo model. Importing this loads torch, so only jobs do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from PIL import Image
from transformers.image_utils import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

from catalog.vision import colours, foreground
from stylespace.core.errors import Unavailable

SIDE = 140  # Ten of DINOv2's patches.
BATCH = 16


class Described(NamedTuple):
    """A row for each photo. `encoded.Encoded` says what each holds."""

    vectors: np.ndarray
    colours: np.ndarray
    frames: np.ndarray


def device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def quickest() -> torch.dtype:
    """bfloat16 on processors that have it, where it is three times as quick."""
    has = device() == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if has else torch.float32


@contextmanager
def inferring() -> Iterator[None]:
    with torch.inference_mode(), torch.autocast("cpu", enabled=quickest() == torch.bfloat16):
        yield


@cache
def load(folder: Path, kind: Any, dtype: torch.dtype = torch.float32) -> Any:
    """`kind` is a class of transformers' own, so no code in the folder is run."""
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        model, report = kind.from_pretrained(
            folder, use_safetensors=True, dtype=dtype, output_loading_info=True
        )
    except Exception as error:  # Each of the libraries underneath has errors of its own.
        raise Unavailable(f"The model in {folder} cannot be read ({error}).") from None
    if report["missing_keys"]:  # transformers fills them with random numbers, and goes on.
        raise Unavailable(f"The model in {folder} is not of the right kind ({kind.__name__}).")
    return model.to(device())


def as_pixels(
    photos: Sequence[Image.Image], mean: list[float], spread: list[float]
) -> torch.Tensor:
    """Photos of one size, as a batch. `mean` and `spread` are the model's, from 0 to 1."""
    levels = (np.array(photos) / 255 - mean) / spread
    return torch.from_numpy(levels).float().permute(0, 3, 1, 2).to(device())


def vectors(model: Any, inputs: torch.Tensor) -> np.ndarray:
    """Each of length 1."""
    with inferring():
        pooled = [model(batch.to(device())).pooler_output for batch in inputs.split(BATCH)]
    return torch.nn.functional.normalize(torch.cat(pooled).float()).cpu().numpy()


def describe(folder: Path, photos: Sequence[Image.Image]) -> Described:
    """Each photo is cut down to its piece first, so that a stud fills the frame as a coat does."""
    model = load(folder, transformers.Dinov2Model)
    pieces = [foreground.find(photo) for photo in photos]
    squares = [piece.cut_from(photo, SIDE) for piece, photo in zip(pieces, photos, strict=True)]
    pixels = as_pixels(squares, IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
    frames = np.stack([piece.frame() for piece in pieces])
    shares = np.stack([colours.describe(piece) for piece in pieces])
    return Described(vectors(model, pixels), shares, frames)
