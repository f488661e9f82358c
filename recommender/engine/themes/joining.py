"""Stored vectors, and which theme a sentence joins."""

from collections.abc import Sequence

import numpy as np

from recommender.engine.neighbours import unit
from recommender.engine.themes.sides import VERDICTS

NEAR = 0.55  # The least cosine between a sentence and its theme's centre.


def pack(vector: np.ndarray) -> bytes:
    """A byte for each number, which moves a cosine by about 0.001."""
    return np.round(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes()


def unpack(packed: Sequence[bytes | memoryview]) -> np.ndarray:
    return unit(np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1).astype("f4"))


def join(
    vectors: np.ndarray, sides: np.ndarray, centres: np.ndarray, centre_sides: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's nearest centre on its own side, or -1, and the cosine between them."""
    if not len(centres):
        return np.full(len(vectors), -1), np.zeros(len(vectors))
    cosines = np.where(sides[:, None] == centre_sides, vectors @ centres.T, -2)
    best = cosines.max(axis=1)
    fits = best >= np.where(np.isin(sides, VERDICTS), -1, NEAR)
    return np.where(fits, cosines.argmax(axis=1), -1), best
