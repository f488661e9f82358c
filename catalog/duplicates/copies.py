"""Whether two photos are one: lay one over the other, then compare detail and colour."""

import numpy as np
from PIL import Image
from scipy import ndimage

from catalog.vision import foreground

SIDE = 64
MOST_APART = 1.8  # In CIELAB units.
DETAIL_WORTH = 10  # The units that stand for detail with no correlation at all.
LEAST_OVERLAP = 0.6


def are_copies(one: Image.Image, other: Image.Image) -> bool:
    detail, colour = compare(one, other)
    return colour + DETAIL_WORTH * (1 - detail) <= MOST_APART


def compare(one: Image.Image, other: Image.Image) -> tuple[float, float]:
    """The correlation of their detail, and their difference in colour where it is large.

    Over the piece alone: on a white ground, most of any two photos is the same.
    """
    ours, theirs = _around_the_piece(one), _around_the_piece(other)
    # No finer than the smaller photo, whose blur would otherwise count as a difference.
    side = int(np.clip(np.sqrt(min(_extent(box).prod() for box in (ours, theirs))), 16, SIDE))
    theirs = _aligned(one.convert("L"), ours, other.convert("L"), theirs, side)
    (a, _), (b, seen) = _window(one, ours, side), _window(other, theirs, side)
    if seen.mean() < LEAST_OVERLAP:
        return 0, np.inf
    labs = np.array([foreground.to_lab(window) for window in (a, b)])
    broad = ndimage.gaussian_filter(labs, 3, axes=(1, 2))
    fine = (ndimage.gaussian_filter(labs[..., 0], 0.6, axes=(1, 2)) - broad[..., 0])[:, seen]
    detail = fine[0] @ fine[1] / max(np.linalg.norm(fine, axis=1).prod(), 1e-6)
    return float(detail), float(
        np.quantile(np.linalg.norm(broad[0] - broad[1], axis=-1)[seen], 0.9)
    )


def _around_the_piece(photo: Image.Image) -> np.ndarray:
    box = (np.array(foreground.find(photo).box) * np.tile(photo.size, 2)).reshape(2, 2)
    return np.clip(box + np.outer([-0.05, 0.05], _extent(box).max() * np.ones(2)), 0, photo.size)


def _extent(box: np.ndarray) -> np.ndarray:
    return box[1] - box[0]


def _window(photo: Image.Image, box: np.ndarray, side: int) -> tuple[Image.Image, np.ndarray]:
    """The box as a square, and which of its pixels lie well inside the photo."""
    corner, end = np.floor(box[0]), np.ceil(box[1])
    left, top, right, bottom = (box - corner).ravel()
    cut = photo.crop((corner[0], corner[1], end[0], end[1]))
    window = cut.resize((side, side), Image.Resampling.BILINEAR, (left, top, right, bottom))
    centres = box[0] + np.outer(np.arange(side) + 0.5, _extent(box)) / side
    inside = (centres > 0) & (centres < photo.size)
    seen = np.outer(inside[:, 1], inside[:, 0])
    return window, ndimage.binary_erosion(seen, iterations=side // 16, border_value=1)


def _aligned(
    one: Image.Image, ours: np.ndarray, other: Image.Image, theirs: np.ndarray, finest: int
) -> np.ndarray:
    """The box in `other` that shows what `ours` does, by Lucas-Kanade from coarse to fine."""
    for side in (16, 28, finest):
        wanted = np.asarray(_window(one, ours, side)[0], np.float32)
        down, across = np.gradient(wanted)
        x, y = np.meshgrid(*[(np.arange(side) + 0.5) / side] * 2)
        # How each pixel changes as the left, top, right or bottom edge moves.
        slopes = np.stack([across * (1 - x), down * (1 - y), across * x, down * y], axis=-1)
        for _ in range(6):
            window, seen = _window(other, theirs, side)
            own, error = slopes[seen], (wanted - np.asarray(window))[seen]
            step = np.linalg.solve(own.T @ own + np.eye(4), own.T @ error).clip(-1.5, 1.5)
            theirs = theirs + step.reshape(2, 2) * _extent(theirs) / side
            if np.abs(step).max() < 0.05:
                break
    return theirs
