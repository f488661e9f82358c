"""The photo space: what the model sees in a piece, mixed with its colours."""

import numpy as np

SHAPES, HUES = 128, 32
COLOUR_SHARE = 0.15
SAMPLE = 10_000
FAINT = 1e-3  # An axis with less variance is noise, and is not stretched further.
DOUBT = 5  # In photos. What only a few have in common is still worth keeping.


def place(vectors: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """Rows of length 1, or zeros for a product without a photo.

    The model's axes are half whitened, so that details count beside the outline.
    """
    has = np.flatnonzero(vectors.any(axis=1))
    if not len(has):
        return np.zeros((len(vectors), 1), np.float32)
    seen, hues = vectors[has], colours[has]
    seen = _unit(seen - seen.sum(axis=0) / (len(has) + DOUBT))
    axes, variances = _axes(seen, SHAPES)
    shapes = _unit(seen @ (axes / np.maximum(variances, FAINT) ** 0.25))
    hues = _unit(hues @ _axes(hues, HUES)[0])
    placed = np.zeros((len(vectors), shapes.shape[1] + hues.shape[1]), np.float32)
    placed[has] = np.hstack([shapes * (1 - COLOUR_SHARE) ** 0.5, hues * COLOUR_SHARE**0.5])
    return placed


def _axes(rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    sample = rows[:: len(rows) // SAMPLE + 1]
    variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    return axes[:, -count:], variances[-count:]


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
