"""The photo space: what the model sees in a piece, mixed with its colours."""

import numpy as np

from recommender.engine.neighbours import unit

SHAPES, HUES = 128, 32
COLOUR_SHARE = 0.15
SAMPLE, STRIP = 10_000, 1_000
FAINT = 1e-3  # An axis with less variance is noise, and is not stretched further.
DOUBT = 5  # In photos. What only a few have in common is still worth keeping.


def place(vectors: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """Rows of length 1, or zeros for a product without a photo.

    The model's axes are half whitened, so that details count beside the outline.
    """
    has = np.flatnonzero(vectors.any(axis=1))
    if not len(has):
        return np.zeros((len(vectors), 1), np.float32)
    centre, sample = vectors.sum(axis=0) / (len(has) + DOUBT), has[:: len(has) // SAMPLE + 1]
    axes, variances = _axes(unit(vectors[sample] - centre), SHAPES)
    axes, hue_axes = axes / np.maximum(variances, FAINT) ** 0.25, _axes(colours[sample], HUES)[0]
    placed = np.zeros((len(vectors), axes.shape[1] + hue_axes.shape[1]), np.float32)
    for rows in np.array_split(has, len(has) // STRIP + 1):  # Small enough to stay in the cache.
        shapes, hues = unit((vectors[rows] - centre) @ axes), unit(colours[rows] @ hue_axes)
        placed[rows] = np.hstack([shapes * (1 - COLOUR_SHARE) ** 0.5, hues * COLOUR_SHARE**0.5])
    return placed


def _axes(sample: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    return axes[:, -count:], variances[-count:]
