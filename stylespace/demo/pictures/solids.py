"""Shaded, anti-aliased parts on a clear ground. They are cached, so never alter one."""

from functools import lru_cache

import numpy as np
from PIL import Image

from stylespace.demo.pictures import outlines
from stylespace.demo.pictures.materials import Material, ramp, shade

_RIDGED = ("Star", "Sunburst", "Moon", "Lightning")


def _grid(rx: float, ry: float, angle: float) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's x and y in the frame of an ellipse that is turned by `angle`."""
    spin = outlines.turn(angle)
    cos, sin = spin.real, spin.imag
    wide, tall = int(np.hypot(rx * cos, ry * sin)) + 3, int(np.hypot(rx * sin, ry * cos)) + 3
    x, y = (np.arange(-half, half, dtype=np.float32) + 0.5 for half in (wide, tall))
    return x * cos + y[:, None] * sin, y[:, None] * cos - x * sin


def _paint(shown: np.ndarray, depth: np.ndarray, slope: np.ndarray, stuff: Material) -> Image.Image:
    """Shade only the `shown` pixels, which for a hoop are a small part of its box."""
    where = np.flatnonzero(shown)
    y, x = np.divmod(where, shown.shape[1])
    colours = shade(stuff, slope, x, y)
    colours[:, 3] = (depth + 0.5).clip(0, 1) * 255
    pixels = np.zeros((*shown.shape, 4), np.uint8)
    pixels.view(np.uint32).reshape(-1)[where] = colours.view(np.uint32)[:, 0]
    return Image.fromarray(pixels)


@lru_cache(maxsize=400)
def plate(name: str, size: int, stuff: Material, angle: int, inset: int, form: str) -> Image.Image:
    """An outline `size` pixels in radius, raised as a "flat", a "dome" or a "point"."""
    half = int(size * 1.12) + 2
    step = outlines.turn(-angle) * outlines.SIDE / (2 * outlines.REACH * size)
    origin = (1 + 1j) * (outlines.SIDE / 2 - step * half)
    matrix = (step.real, -step.imag, origin.real, step.imag, step.real, origin.imag)

    def placed(source: Image.Image) -> np.ndarray:
        box, how = (2 * half, 2 * half), Image.Transform.AFFINE
        return np.asarray(
            source.transform(box, how, matrix, Image.Resampling.BILINEAR, fillcolor=-1)
        )

    depth = placed(outlines.depths(name)) * size - inset
    if stuff.lustre == "facets":
        pixels = ramp(stuff.colour).take(placed(outlines.facets(name)), axis=0)
        pixels[..., 3] = (depth + 0.5).clip(0, 1) * 255
        return Image.fromarray(pixels)
    shown = depth > -0.5
    down, right = (change[shown] for change in np.gradient(depth))
    y, x = (axis.astype(np.float32) - half for axis in np.nonzero(shown))
    centre, radius = outlines.core(name)
    swell = (x + 1j * y) / size - centre * outlines.turn(angle)
    depth, outward = depth[shown], -(right + 1j * down)
    edge = (1 - depth / (2 + size * 0.055)).clip(0, 1)
    if form == "dome":
        rise = (1 - depth / (radius * size + 1 - inset)).clip(0, 1) ** 2
        slope = outward * rise + swell * (1 - rise) * 0.85
    elif form == "point" or name in _RIDGED:
        slope = outward * (0.42 + 0.5 * edge**3) + swell * 0.15
    else:
        slope = outward * edge + swell * (1 - edge) * 0.33
    if name in ("Leaf", "Feather") and size > 25:
        own = (x + 1j * y) * outlines.turn(-angle) / size
        veins = np.sin((own.imag - abs(own.real)) * (20 if name == "Leaf" else 62)) ** 5
        slope += (np.tanh(own.real * 60) * -0.26 + 0.24j * veins) * (1 - edge)
    return _paint(shown, depth, slope, stuff)


@lru_cache(maxsize=200)
def loop(rx: int, ry: int, gauge: float, stuff: Material, angle: int, gap: int) -> Image.Image:
    """An ellipse of round wire, open for `gap` degrees either side of its top."""
    x, y = _grid(rx + gauge, ry + gauge, angle)
    level = np.sqrt((x / rx) ** 2 + (y / ry) ** 2)
    near = abs(level - 1) < (gauge + 2) / min(rx, ry)
    x, y, level = x[near], y[near], level[near]
    normal = (x / rx**2 + 1j * (y / ry**2)) / level
    offset = normal * ((level - 1) / abs(normal) ** 2)
    if gap:
        tip = outlines.turn(gap - 90)
        from_tip = x - np.sign(x) * rx * tip.real + 1j * (y - ry * tip.imag)
        offset = np.where(y / ry / level < tip.imag, from_tip, offset)
    return _paint(near, gauge - abs(offset), offset * (outlines.turn(angle) / gauge), stuff)


def wall(
    rx: int, ry: int, height: int, stuff: Material, angle: int, side: int, gap: float
) -> Image.Image:
    """The lower (`side` 1) or upper (-1) half of a wide band seen at a slant."""
    x, y = _grid(rx + height / 2, abs(ry) + height * 1.5, angle)
    across = (x / rx).clip(-0.9995, 0.9995)
    bulge = np.sqrt(1 - across * across)
    rise = y - side * ry * bulge
    shown = (abs(rise) < height + 3) & (abs(x) < rx + 1)
    x, across, bulge, rise = x[shown], across[shown], bulge[shown], rise[shown] / height
    depth = (1 - abs(rise)) * height / np.hypot(1, ry / rx * across / bulge).clip(1, 4)
    depth = np.minimum(depth, rx - abs(x))
    if gap:
        depth = np.minimum(depth, abs(x) - gap * rx - height * 0.5 * rise**4)
    # The far half shows its inside, which curves the other way.
    slope = side * across * 0.88 + 1j * bulge * (0.22 * side * rise + 0.6 * rise**9)
    return _paint(shown, depth, slope * outlines.turn(angle), stuff)
