"""Collages of catalogue photos, shifted, scaled and on other backgrounds, with each piece's box."""

import io

import numpy as np
from PIL import Image, ImageFilter

from catalog.vision import foreground

SIZES = [(900, 900), (1000, 750), (750, 1000)]
BACKGROUNDS = ("plain", "gradient", "mottled", "striped")


def background(kind, size, random):
    one, other = random.uniform(40, 255, 3), random.uniform(40, 255, 3)
    one = (one + one.mean()) / 2
    y, x = np.mgrid[: size[1], : size[0]]
    turn = random.uniform(0, np.pi)
    along = x * np.cos(turn) + y * np.sin(turn)
    blobs = Image.fromarray(random.random((30, 30), np.float32)).resize(size, Image.BICUBIC)
    share = {
        "plain": 0 * along,
        "gradient": (along - along.min()) / np.ptp(along),
        "mottled": 0.6 * np.asarray(blobs),
        "striped": 0.3 * (np.sin(along / random.uniform(3, 12)) > 0),
    }[kind][:, :, None]
    pixels = one + share * (other - one) + random.normal(0, 3, share.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def make(photos, kind, cut_out, random):
    """Up to six photos, each whole or with only its piece. Boxes are shares of the collage."""
    size = SIZES[random.integers(len(SIZES))]
    canvas, boxes = background(kind, size, random), []
    grid = (2, 2) if len(photos) <= 4 else (3, 2) if size[0] >= size[1] else (2, 3)
    cell = np.array(size) // grid
    for photo, place in zip(photos, random.permutation(grid[0] * grid[1]), strict=False):
        piece = foreground.find(photo)
        scale = random.uniform(0.6, 1) * (cell / photo.size).min()
        own = tuple((np.array(photo.size) * scale).astype(int))
        corner = cell * divmod(place, grid[1]) + (random.random(2) * (cell - own)).astype(int)
        matte = Image.fromarray((255 * (2.5 * piece.weight - 0.2).clip(0, 1)).astype(np.uint8))
        matte = matte.resize(own, Image.BILINEAR).filter(ImageFilter.SMOOTH) if cut_out else None
        canvas.paste(photo.resize(own, Image.BICUBIC), tuple(corner), matte)
        boxes.append((np.tile(corner, 2) + np.tile(own, 2) * piece.box) / np.tile(size, 2))
    saved = io.BytesIO()
    canvas.save(saved, "JPEG", quality=85)
    return Image.open(saved).convert("RGB"), np.array(boxes)


def series(products, open_photo, count, seed):
    """(products, whether cut out, background, collage, boxes), of two to five pieces each."""
    random = np.random.default_rng(seed)
    for number in range(count):
        chosen = random.choice(products, random.integers(2, 6), replace=False).tolist()
        cut_out, kind = bool(number % 2), BACKGROUNDS[number // 2 % len(BACKGROUNDS)]
        photos = [open_photo(product) for product in chosen]
        yield chosen, cut_out, kind, *make(photos, kind, cut_out, random)
