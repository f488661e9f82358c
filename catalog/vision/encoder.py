"""The frozen photo model. Importing this loads torch, so only jobs do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from PIL import Image

from catalog.vision import colours, foreground
from stylespace.core.errors import Unavailable

SIDE = 140  # Ten of DINOv2's patches.
BATCH = 16
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32) * 255


class Described(NamedTuple):
    """A row for each photo. `encoded.Encoded` says what each holds."""

    vectors: np.ndarray
    colours: np.ndarray
    frames: np.ndarray


def device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


@contextmanager
def inferring() -> Iterator[None]:
    """In bfloat16 on processors that have it, where it is three times as quick."""
    quick = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with torch.inference_mode(), torch.autocast("cpu", enabled=quick):
        yield


@lru_cache(maxsize=2)
def load(folder: Path, kind: Any = transformers.AutoModel) -> Any:
    transformers.logging.disable_progress_bar()
    try:
        model = kind.from_pretrained(folder, use_safetensors=True, trust_remote_code=False)
    except Exception as error:  # Each of the libraries underneath has errors of its own.
        raise Unavailable(f"The model in {folder} cannot be read ({error}).") from None
    return model.to(device()).eval()


def describe(folder: Path, photos: Sequence[Image.Image]) -> Described:
    """Each photo is cut down to its piece first, so that a stud fills the frame as a coat does."""
    model, pieces = load(folder), [foreground.find(photo) for photo in photos]
    squares = [piece.cut_from(photo, SIDE) for piece, photo in zip(pieces, photos, strict=True)]
    pixels = torch.from_numpy((np.array(squares) - _MEAN) / _SPREAD).permute(0, 3, 1, 2)
    with inferring():
        batches = [model(b.to(device())).last_hidden_state[:, 0] for b in pixels.split(BATCH)]
    vectors = torch.nn.functional.normalize(torch.cat(batches).float()).cpu().numpy()
    frames = np.stack([piece.frame() for piece in pieces])
    return Described(vectors, np.stack([colours.describe(piece) for piece in pieces]), frames)
