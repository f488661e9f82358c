"""Tells the piece in a photo from its background."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy
from PIL import Image, ImageCms

SIDE = 160
APART = 6.0  # In CIELAB units: less than this from the background is the background.
EDGE = 2.5  # Lightness or colour that changes this much in a pixel is no shadow or gradient.
_TO_LAB = ImageCms.buildTransform(
    ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB"), "RGB", "LAB"
)


def to_lab(image: Image.Image) -> np.ndarray:
    """CIELAB, with lightness from 0 to 100."""
    bands = np.stack([np.asarray(band) for band in _TO_LAB.apply(image).split()], axis=-1)
    return (bands - np.array([0, 128, 128], np.float32)) * np.array([100 / 255, 1, 1], np.float32)


@dataclass(frozen=True)
class Piece:
    lab: np.ndarray  # The photo, shrunk.
    weight: np.ndarray  # How surely each pixel is the piece, from 0 to 1.
    background: np.ndarray  # The background's colour behind each pixel.
    box: tuple[float, float, float, float]  # Left, top, right, bottom, as shares of the photo.

    def frame(self) -> np.ndarray:
        """Its width, height, shape and place in the photo, then the background's colour."""
        left, top, right, bottom = self.box
        shape = np.log((right - left) / (bottom - top)) / 3
        behind = self.background.mean(axis=(0, 1)) / [100, 20, 20]
        return np.array(
            [right - left, bottom - top, shape, (top + bottom) / 2, *behind], np.float32
        )

    def cut_from(self, image: Image.Image, side: int) -> Image.Image:
        """A square that the piece fills."""
        left, top, right, bottom = np.array(self.box) * np.tile(image.size, 2)
        reach = max(right - left, bottom - top, max(image.size) / 6) * 0.55
        return square(image, (left + right) / 2, (top + bottom) / 2, reach, side)


def square(image: Image.Image, x: float, y: float, reach: float, side: int) -> Image.Image:
    """All within `reach` of a point, with the photo's edges drawn out where it runs short."""
    start = np.array([max(x - reach, 0), max(y - reach, 0)])
    end = np.minimum([x + reach, y + reach], image.size)
    size = np.clip(((end - start) * side / (2 * reach)).round().astype(int), 1, side)
    inner = image.resize(tuple(size), Image.Resampling.BICUBIC, (*start, *end))
    spare = side - size
    before = np.minimum(((start - [x - reach, y - reach]) * side / (2 * reach)).astype(int), spare)
    edges = [(before[1], spare[1] - before[1]), (before[0], spare[0] - before[0]), (0, 0)]
    return Image.fromarray(np.pad(np.asarray(inner), edges, mode="edge"))


def find(image: Image.Image) -> Piece:
    scale = SIDE / max(image.size)
    size = (max(round(image.width * scale), 8), max(round(image.height * scale), 8))
    lab = to_lab(image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2))
    rim = np.ones(lab.shape[:2], bool)
    rim[3:-3, 3:-3] = False
    background = _backdrop(lab, rim)
    apart = np.sqrt(_squared(lab - background))
    change = np.sqrt(sum(_squared(slope) for slope in np.gradient(lab, axis=(0, 1))))
    if np.median(apart[rim]) < APART:
        edges = (change > EDGE) & scipy.ndimage.binary_dilation(apart > APART / 2)
        weight = np.clip((apart - APART / 2) / (3 * APART), 0, 1)
        inside = (
            scipy.ndimage.binary_fill_holes(scipy.ndimage.binary_closing(edges, iterations=2))
            | edges
        )
        weight *= np.where(inside | (apart > 5 * APART), 1, 0.05)  # Shadows have soft edges.
    else:
        weight = _unlike_the_rim(lab, rim)
        edges = weight > 0.5
    if weight.sum() < 2:  # One colour all over.
        weight = np.ones_like(weight)
    return Piece(lab, weight, background, _bounds(edges))


def _squared(lab: np.ndarray) -> np.ndarray:
    """Spelled out, since NumPy is slow to sum over so short an axis."""
    return lab[..., 0] ** 2 + lab[..., 1] ** 2 + lab[..., 2] ** 2


@lru_cache(maxsize=8)
def _terms(*shape: int) -> np.ndarray:
    y, x = np.meshgrid(*(np.linspace(-1, 1, n) for n in shape), indexing="ij")
    return np.polynomial.polynomial.polyvander2d(x, y, (2, 3)).astype(np.float32)


def _backdrop(lab: np.ndarray, rim: np.ndarray) -> np.ndarray:
    """A studio's backdrop is smooth: a surface through the rim, then through all that is on it."""
    terms, sample = _terms(*rim.shape), np.zeros_like(rim)
    fitted = level = np.median(lab[rim], axis=0)
    sample[::3, ::3] = True
    for among, within in ((rim, 4 * APART), (rim, APART), (rim | sample, APART / 2)):
        near = among & (np.sqrt(_squared(lab - fitted)) < within)
        own = terms[near]
        steady = np.eye(own.shape[1], dtype=np.float32)
        fitted = level + terms @ np.linalg.solve(own.T @ own + steady, own.T @ (lab[near] - level))
    return fitted


def _unlike_the_rim(lab: np.ndarray, rim: np.ndarray) -> np.ndarray:
    """On a busy background, the piece is in colours that are rarer on the rim than elsewhere."""
    cells = ((lab + np.array([0, 128, 128])) // [12, 10, 10]).astype(int) @ [26 * 26, 26, 1]
    overall = np.bincount(cells.ravel())
    on_rim = np.bincount(cells[rim], minlength=len(overall)) / rim.mean()
    return scipy.ndimage.uniform_filter(np.clip(1 - 2 * on_rim[cells] / overall[cells], 0, 1), 3)


def _bounds(edges: np.ndarray) -> tuple[float, float, float, float]:
    rows, columns = np.nonzero(edges)
    if len(rows) < 8:
        return 0, 0, 1, 1
    (top, bottom), (left, right) = (np.quantile(at, [0.003, 0.997]) for at in (rows, columns))
    height, width = edges.shape
    return left / width, top / height, (right + 1) / width, (bottom + 1) / height
