"""Flat figures about two units across. Points are complex numbers, with y pointing down."""

from functools import cache

import numpy as np
from PIL import Image

# A depth map spans -REACH to REACH in SIDE pixels.
REACH, SIDE = 1.15, 384

_T = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_SIN, _COS = np.sin(_T), np.cos(_T)
_CIRCLE = _SIN - 1j * _COS
_HALF = np.linspace(-1, 1, 24)


def _star(points: int, waist: float) -> np.ndarray:
    steps = np.arange(2 * points)
    return np.where(steps % 2, waist, 1) * -1j * np.exp(1j * np.pi * steps / points)


def _mirrored(*right: complex) -> np.ndarray:
    return np.concatenate([right, -np.conj(right[::-1])])


OUTLINES = {
    "Round": 0.9 * _CIRCLE,
    "Oval": 0.7 * _SIN - 1j * _COS,
    "Teardrop": 0.86 * _SIN * np.sin(_T / 2) ** 0.9 - 1j * _COS,
    "Marquise": 0.52 * _SIN * abs(_SIN) ** 0.9 - 1j * _COS,
    "Square": _mirrored(0.66 - 0.78j, 0.78 - 0.66j, 0.78 + 0.66j, 0.66 + 0.78j),
    "Bar": _mirrored(0.3 - 1j, 0.3 + 1j),
    "Triangle": _mirrored(-0.95j, 0.95 + 0.72j),
    "Rhombus": _mirrored(-1j, 0.68, 1j),
    "Hexagon": _star(3, 1),
    "Fan": np.append(1.35 * np.exp(1j * (np.pi / 2 + 0.85 * _HALF)), 0) - 0.75j,
    "Chevron": _mirrored(-0.05j, 0.95 - 0.75j, 0.95 - 0.05j, 0.7j),
    "Heart": _SIN**3 - 1j * (np.cos(np.outer(_T, (1, 2, 3, 4))) @ (13, -5, -2, -1) + 1.5) / 16,
    "Star": 1.05 * _star(5, 0.47),
    "Sunburst": 1.05 * _star(14, 0.55),
    "Moon": np.append(-np.exp(2.2j * _HALF), 0.42 - 0.826 * np.exp(-1.777j * _HALF[1:-1])),
    "Lightning": np.array(
        [0.4 - 1j, 0.16 - 0.22j, 0.6 - 0.22j, -0.4 + 1j, -0.16 + 0.22j, -0.6 + 0.22j]
    ),
    "Leaf": 0.58 * _SIN * abs(_SIN) ** 0.6 * (1 + 0.3 * _COS) - 1j * _COS,
    "Feather": 0.36 * _SIN * abs(_SIN) ** 0.2 * np.where(np.arange(64) % 9 == 4, 0.45, 1)
    - 1j * _COS,
    "Evil eye": _COS + 0.58j * _SIN * abs(_SIN) ** 0.9,
}


def _grid(side: int) -> np.ndarray:
    axis = ((np.arange(side, dtype=np.float32) + 0.5) / side * 2 - 1) * REACH
    return axis + 1j * axis[:, None]


@cache
def depths(name: str) -> Image.Image:
    """How far inside the outline each point lies; negative outside."""
    grid, corners = _grid(SIDE // 2), OUTLINES[name].tolist()
    distance, winding = np.full(grid.shape, 9, np.float32), np.zeros(grid.shape, np.float32)
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        if edge := end - start:
            along = ((grid - start) / edge).real.clip(0, 1)
            distance = np.minimum(distance, abs(grid - start - along * edge))
            winding += np.angle((grid - end) * np.conj(grid - start))
    signed = Image.fromarray(np.where(abs(winding) > 1, distance, -distance))
    return signed.resize((SIDE, SIDE), Image.Resampling.BICUBIC)


@cache
def core(name: str) -> tuple[complex, float]:
    """The centre and radius of the largest circle that fits inside."""
    grid, depth = _grid(SIDE), np.asarray(depths(name))
    return complex(grid.flat[(depth - 0.01 * abs(grid)).argmax()]), float(depth.max())


@cache
def facets(name: str) -> Image.Image:
    """The brightness of each facet when the outline is cut as a brilliant."""
    centre, radius = core(name)
    bearing = np.angle(_grid(SIDE) - centre)
    sector = (bearing / np.pi + 1) * 4
    out, zigzag = 1 - np.asarray(depths(name)) / radius, abs(sector % 1 - 0.5) * 2
    tier = np.sum([out > 0.16 + 0.26 * zigzag, out > 0.46, out > 0.74 - 0.28 * zigzag], axis=0)
    tier += out > 0.72 + 0.28 * zigzag
    facet = np.where(tier == 2, sector, np.where(tier == 3, (sector + 0.5) % 8, sector * 2))
    sparkle = np.random.default_rng(11).uniform(-1, 1, (5, 17))[tier, facet.astype(int)]
    tone = 0.54 + np.where(tier < 2, 0.2, 0.33) * sparkle - 0.2 * out * np.sin(bearing + 0.6)
    return Image.fromarray((tone * 255).clip(0, 255).astype(np.uint8))


@cache
def lattice(name: str, pitch: float) -> list[complex]:
    """Honeycomb points that lie well inside the outline."""
    row, column = np.mgrid[-14:15, -14:15].reshape(2, -1)
    points = core(name)[0] + pitch * (0.87 * column + 1j * (row + column % 2 / 2))
    x, y = (((p / REACH + 1) * SIDE / 2).clip(0, SIDE - 1) for p in (points.real, points.imag))
    return points[np.asarray(depths(name))[y.astype(int), x.astype(int)] > pitch * 0.48].tolist()


def turn(degrees: float) -> complex:
    return complex(np.exp(1j * np.radians(degrees)))


def arc(centre: complex, rx: float, ry: float, start: float = 0, end: float = 360) -> np.ndarray:
    """Part of an ellipse, clockwise from three o'clock."""
    angles = np.radians(np.linspace(start, end, 80))
    return centre + rx * np.cos(angles) + 1j * ry * np.sin(angles)


def spaced(path: np.ndarray, pitch: float) -> list[tuple[complex, float]]:
    """Evenly spaced points on a path, each with the path's heading in degrees."""
    travelled = np.append(0, abs(np.diff(path)).cumsum())
    count = max(1, round(travelled[-1] / pitch))
    stops = (np.arange(count) + 0.5) * travelled[-1] / count
    here, ahead = np.interp(stops, travelled, path), np.interp(stops + 1, travelled, path)
    return list(zip(here.tolist(), np.angle(ahead - here, deg=True).tolist(), strict=True))
