"""A piece's colours, as its shares of a fixed palette."""

import numpy as np

from catalog.vision.foreground import Piece


def _ring(lightness: float, chroma: float, hues: int) -> list[tuple[float, float, float]]:
    turns = np.arange(hues) * 2 * np.pi / hues
    return [(lightness, chroma * np.cos(turn), chroma * np.sin(turn)) for turn in turns]


# In CIELAB, and finest near grey, where silver, pearl, ecru and pale gold lie.
PALETTE = np.array(
    [
        colour
        for lightness in (15, 38, 58, 75, 90)
        for chroma, hues in ((0, 1), (7, 6), (16, 10), (30, 12), (52, 12))
        for colour in _ring(lightness, chroma, hues)
    ],
    np.float32,
)
_AXES = np.array([0.45, 1, 1], np.float32)  # Light and shade matter less than hue.
_WIDTH = 2.5 + np.linalg.norm(PALETTE[:, 1:], axis=1) / 6


def shares_of(lab: np.ndarray) -> np.ndarray:
    """For each colour, how it divides among the palette's."""
    points, palette = lab * _AXES, PALETTE * _AXES
    squared = np.square(points).sum(1)[:, None] - 2 * points @ palette.T + np.square(palette).sum(1)
    closeness = -squared / (2 * _WIDTH**2) - 2 * np.log(_WIDTH)
    shares = np.exp(np.maximum(closeness - closeness.max(axis=1, keepdims=True), -30))
    return shares / shares.sum(axis=1, keepdims=True)


def describe(piece: Piece) -> np.ndarray:
    """The square roots of its shares, so that a dot product compares two pieces."""
    chosen = np.flatnonzero(piece.weight > 0.04)
    chosen = chosen[:: len(chosen) // 1500 + 1]
    lab = piece.lab.reshape(-1, 3)[chosen]
    shares = piece.weight.ravel()[chosen] @ shares_of(lab)
    return np.sqrt(shares / max(shares.sum(), 1e-9)).astype(np.float32)
