"""A piece's colours, as its shares of a fixed palette."""

import numpy as np
from PIL import Image

from catalog.vision.foreground import Piece, to_lab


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
# What the palette's colours are called, each after the nearest of these.
_SWATCHES = {
    "black": "#1c1c1e #333030",
    "grey": "#5c5c5e #8c8c8c #b8b8ba",
    "white": "#e6e6e6 #e8e3da",
    "beige": "#d3c3ab #a89880",
    "gold": "#d4b273 #a8884a",
    "yellow": "#ecd750",
    "orange": "#e07f35",
    "brown": "#6b4a35 #96623f #402a20",
    "red": "#bf2a30 #66202a",
    "pink": "#e6b4bc #d9568f",
    "purple": "#66407f #b39fd0",
    "blue": "#1f2a45 #3f5f8f #7f9dbf #b8cde3 #3a4590",
    "green": "#25402f #5c6340 #3f9560 #aec9a5 #3a9a9a",
}
NAMES = list(_SWATCHES)


def main(described: np.ndarray) -> np.ndarray:
    """For each row that `describe` gave, the place in `NAMES` of the colour that it has most of."""
    swatches = [(at, c) for at, own in enumerate(_SWATCHES.values()) for c in own.split()]
    lab = np.array([to_lab(Image.new("RGB", (1, 1), colour))[0, 0] for _, colour in swatches])
    nearest = np.linalg.norm((PALETTE[:, None] - lab) * _AXES, axis=-1).argmin(axis=1)
    named = np.eye(len(NAMES), dtype=np.float32)[[swatches[at][0] for at in nearest]]
    return (np.square(described) @ named).argmax(axis=1)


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
