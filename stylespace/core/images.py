"""Storing photos upright and without their metadata, and making small renditions of them."""

import hashlib
import io
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from math import ceil
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from stylespace.core import limits
from stylespace.core.errors import Outage, Refused

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "HEIF")
ENDINGS = ("jpg", "jpeg", "png", "webp", "avif", "gif", "bmp", "heic", "heif")
RENDITIONS = {"thumb": 120, "tile": 440, "large": 1400}
LONGEST_SIDE = 2400
# Opening a GIF fills a frame already. Pillow stops that at twice this; `check` refuses the rest.
Image.MAX_IMAGE_PIXELS = limits.PHOTO_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
_DAMAGE = (OSError, EOFError, ValueError, SyntaxError, RuntimeError, TypeError, struct.error)
_decoding = threading.Semaphore(4)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def check_size(size: int) -> None:
    if size > limits.PHOTO_BYTES:
        raise Refused(f"The photo is larger than {limits.PHOTO_BYTES >> 20} MB.")


def read_limited(file: IO[bytes]) -> bytes:
    data = file.read(limits.PHOTO_BYTES + 1)
    check_size(len(data))
    return data


def store(data: bytes) -> str:
    """Keeps a clean copy of a photo, and returns the hash that names it."""
    digest = digest_of(data)
    if not default_storage.exists(_name(digest)):
        default_storage.save(_name(digest), ContentFile(encoded(cleaned(data), "JPEG", quality=92)))
    return digest


def open_stored(digest: str) -> Image.Image:
    with default_storage.open(_name(digest)) as file:
        return Image.open(io.BytesIO(file.read()))


def rendition(digest: str, size: str) -> bytes:
    name = f"renditions/{size}/{digest[:2]}/{digest}.webp"
    with suppress(FileNotFoundError), default_storage.open(name) as file:
        return file.read()
    data = encoded(shrunk(open_stored(digest), RENDITIONS[size]), "WEBP", quality=82, method=2)
    with suppress(Outage):  # It can be shown without being kept.
        default_storage.save(name, ContentFile(data))
    return data


def _name(digest: str) -> str:
    return f"photos/{digest[:2]}/{digest}.jpg"


def shrunk(image: Image.Image, side: int, gap: float = 2) -> Image.Image:
    """At most `side` pixels long. Pillow's `thumbnail` would leave a sliver with no pixels."""
    if (scale := side / max(image.size)) >= 1:
        return image
    width, height = (max(round(length * scale), 1) for length in image.size)
    drafted = image.draft(None, (ceil(width * gap), ceil(height * gap)))
    return image.resize((width, height), box=drafted[1] if drafted else None, reducing_gap=gap)


def encoded(image: Image.Image, form: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, form, **options)
    return buffer.getvalue()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError:
        raise Refused("This is not a JPEG, PNG, WebP, AVIF, HEIC, GIF or BMP photo.") from None
    except Image.DecompressionBombError:
        raise Refused(
            f"The photo has more than {limits.PHOTO_PIXELS // 10**6} megapixels."
        ) from None
    except _DAMAGE as error:
        raise Refused(f"The photo is damaged ({str(error).strip()}).") from None


@cache
def add_heic() -> None:
    """Not at start-up, since its codecs take 5 MB in each process."""
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def check(data: bytes) -> Image.Image:
    """Reads the header only."""
    add_heic()
    with _explained():
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > limits.PHOTO_PIXELS:
            raise Image.DecompressionBombError
    return image


def cleaned(data: bytes, side: int = LONGEST_SIDE) -> Image.Image:
    """Upright, at most `side` pixels long, and nothing but its pixels."""
    image = check(data)
    with _decoding, _explained():
        shrink = side / max(image.size)  # A draft is no smaller than asked in either direction.
        image.draft(None, (ceil(image.width * shrink), ceil(image.height * shrink)))
        image.getexif()  # Kept once read. Turning would write the block again, and odd tags fail.
        for block in ("exif", "Raw profile type exif"):
            image.info.pop(block, None)
        ImageOps.exif_transpose(image, in_place=True)
        image = shrunk(_in_srgb(image), side)
    image.info = {}  # Location data, comments and the like would be saved from here.
    return image


def _in_srgb(image: Image.Image) -> Image.Image:
    """Plain RGB on white. The profile is applied before it is dropped, or gold would shift."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I;16"):
        image = image.point(lambda level: level / 256).convert("L")
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    if profile:
        image = image.convert("RGB") if image.mode == "P" else image  # A palette has no transform.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), srgb, outputMode="RGB"
            )
            image = converted or image
    return image.convert("RGB")
