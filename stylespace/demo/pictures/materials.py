"""How metal, stone and enamel look under a studio light from the upper left."""

from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import ImageColor

# Shadow, body and lit colour. Every ramp goes on to white, for highlights.
RAMPS = {
    "Gold": "#6b4210 #d4a23f #fbe6a2",
    "Silver": "#33373e #a6abb3 #eef1f4",
    "Rose gold": "#743f30 #d8997f #fbd9c6",
    "Gunmetal": "#0e0f12 #44474f #989da8",
    "Brass": "#382a10 #997a35 #d9c384",
    "Copper": "#451c0c #b26035 #eeae84",
    "Clear": "#56627a #d5dce6 #f8fbff",
    "White": "#9c8f85 #e9e1d6 #fdfaf4",
    "Black": "#020203 #17171c #565862",
    "Brown": "#2b1608 #7c4a22 #c8924e",
    "Red": "#33030c #a0152c #ec5d68",
    "Orange": "#6e2006 #de6526 #ffb377",
    "Yellow": "#8a5605 #efb92c #fff0a3",
    "Green": "#06301e #26875a #93dcae",
    "Teal": "#0d5a60 #3db8b8 #a8ebe3",
    "Blue": "#081446 #244bb0 #85aef5",
    "Purple": "#2c0f4d #7c48b5 #d1b0f2",
    "Pink": "#a04a68 #eda3b7 #ffe1e8",
}
TILE = 256


class Material(NamedTuple):
    colour: str
    # "metal", "gloss" or "facets".
    lustre: str = "gloss"
    # A finish or the name of a stone; most have no pattern of their own.
    pattern: str = ""


@cache
def ramp(colour: str) -> np.ndarray:
    """256 opaque RGBA colours from shadow to highlight."""
    stops = np.array([ImageColor.getcolor(c, "RGBA") for c in [*RAMPS[colour].split(), "white"]])
    channels = [np.interp(np.arange(256), (0, 128, 215, 255), stop) for stop in stops.T]
    return np.stack(channels, axis=1).astype(np.uint8)


@cache
def _lighting(lustre: str) -> np.ndarray:
    """Brightness for each way a surface can face, so that shading is only a look-up."""
    y, x = np.indices((256, 256)) / 127.5 - 1
    toward, across, rim = -0.55 * x - 0.83 * y, 0.83 * x - 0.55 * y, np.minimum(x * x + y * y, 1)
    if lustre == "metal":
        # Metal reads as metal by mirroring a dark floor right beside a bright lamp.
        heights = (-1, -0.8, -0.6, -0.42, -0.2, 0, 0.2, 0.45, 0.7, 1)
        tone = np.interp(toward, heights, (0.5, 0.72, 0.4, 0.2, 0.44, 0.6, 0.76, 0.97, 0.7, 0.5))
        tone += 0.09 * np.sin(6 * across + 3 * toward)
    else:
        glint = np.exp(-((((toward - 0.52) / 0.13) ** 2 + (across / 0.22) ** 2) ** 1.5))
        bounce = np.exp(-(((toward + 0.72) / 0.18) ** 2) - (across / 0.5) ** 2)
        tone = 0.52 + 0.27 * toward + 0.5 * glint + 0.26 * bounce
    return (tone * (1 - 0.42 * rim**5)).astype(np.float32)


@cache
def _noise(width: float, height: float) -> np.ndarray:
    """A seamless tile of random blotches about this many pixels in size."""
    waves = np.fft.fftfreq(TILE)
    blur = np.exp(-((waves * width) ** 2) - (waves[:, None] * height) ** 2)
    tile = np.fft.ifft2(np.fft.fft2(np.random.default_rng(5).normal(size=blur.shape)) * blur).real
    return (tile / tile.std()).astype(np.float32)


@cache
def _dents() -> np.ndarray:
    """A seamless tile of the slope toward the nearest hammer blow."""
    rng, half = np.random.default_rng(3), TILE / 2
    blows = (np.mgrid[:11, :11].reshape(2, -1) + 0.8 * rng.random((2, 121))) * TILE / 11
    dx, dy = ((axis - np.arange(TILE)[:, None] + half) % TILE - half for axis in blows)
    nearest = (dx[None] ** 2 + dy[:, None] ** 2).argmin(axis=2)
    y, x = np.indices(nearest.shape)
    return ((dx[x, nearest] + 1j * dy[y, nearest]) / 58).astype(np.complex64)


def shade(material: Material, slope: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """RGBA for the pixels at x, y. `slope` is the surface normal's x + iy."""
    pattern, at = material.pattern, (y % TILE, x % TILE)
    if pattern == "Hammered":
        slope = slope * 0.9 + _dents()[at]
    row, column = ((p * 127 + 128).clip(0, 255).astype(np.intp) for p in (slope.imag, slope.real))
    tone = _lighting(material.lustre)[row, column]
    if pattern == "Brushed":
        tone = 0.26 + 0.55 * tone + 0.04 * _noise(70, 1.5)[at]
    elif pattern == "Antiqued":
        tone = 0.9 * tone - 0.09 + 0.03 * _noise(11, 11)[at]
    elif pattern == "Shadow":
        tone *= 0.3
    elif pattern == "Pearl":
        tone = 1.5 * tone - 0.2
    elif pattern == "Turquoise":
        tone -= 0.36 * np.exp(-(((_noise(60, 60)[at] + 0.1 * _noise(9, 9)[at] - 0.7) * 14) ** 2))
    elif pattern in ("Lapis lazuli", "Jade", "Rose quartz"):
        tone += 0.035 * _noise(25, 25)[at]
    elif pattern == "Tiger's eye":
        tone += 0.13 * _noise(14, 200)[at]
    pixels = ramp(material.colour).take((tone * 255).clip(0, 255).astype(np.intp), axis=0)
    if pattern in ("Opal", "Mother-of-pearl", "Moonstone"):
        hue = (_noise(22, 22) if pattern == "Opal" else _noise(130, 45))[at][:, None]
        tint = np.sin(hue * 1.6 + (0, 2.1, 4.2)) * (17 if pattern == "Opal" else 7)
        tint += (-24, -5, 22) if pattern == "Moonstone" else (-2, 2, 10)
        pixels[:, :3] = (pixels[:, :3] + tint).clip(0, 255)
    elif pattern == "Lapis lazuli":
        pixels[_noise(5, 5)[at] > 2.4] = ramp("Gold")[160]
    return pixels
