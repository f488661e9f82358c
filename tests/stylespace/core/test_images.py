import io
import struct

import pytest
from django.core.files.storage import default_storage
from PIL import ExifTags, Image, ImageCms

from stylespace.core import images, limits
from stylespace.core.errors import Refused
from tests.helpers import picture


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_a_photo_is_turned_upright_and_loses_its_location(form):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = "her street"
    digest = images.store(
        picture(form=form, size=(60, 40), exif=exif.tobytes(), comment=b"her street")
    )
    for image in (
        images.open_stored(digest),
        Image.open(io.BytesIO(images.rendition(digest, "tile"))),
    ):
        assert image.size == (40, 60)
        assert not image.getexif()
        assert "her street" not in str(image.info)


def test_transparency_becomes_white():
    buffer = io.BytesIO()
    Image.new("RGBA", (8, 8), (0, 0, 0, 0)).save(buffer, "PNG")
    assert images.open_stored(images.store(buffer.getvalue())).getpixel((4, 4)) == (255, 255, 255)


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_a_colour_profile_is_applied_before_it_is_dropped(mode):
    srgb, buffer = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), io.BytesIO()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    Image.new("RGB", (8, 8), "red").convert(mode).save(buffer, "PNG", icc_profile=swapped)
    assert images.cleaned(buffer.getvalue()).getpixel((4, 4)) == pytest.approx((0, 0, 255), abs=3)


@pytest.mark.parametrize("form", images.FORMATS)
def test_each_format_keeps_its_colour(form):
    stored = images.open_stored(images.store(picture("gold", form)))
    assert stored.getpixel((4, 4)) == pytest.approx((255, 215, 0), abs=4)


@pytest.mark.parametrize(
    ("size", "small"), [((3000, 1500), (440, 220)), ((9000, 1), (440, 1)), ((2, 2000), (1, 440))]
)
def test_a_rendition_is_small(size, small):
    rendition = images.rendition(images.store(picture(size=size)), "tile")
    assert Image.open(io.BytesIO(rendition)).size == small


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<svg/>", "not a JPEG"),
        (picture(form="TIFF"), "not a JPEG"),
        (picture(size=(900, 900))[:900], "damaged"),
        (picture(form="HEIF", size=(900, 900))[:-40], "damaged"),
    ],
    ids=["svg", "tiff", "cut short", "heic cut short"],
)
def test_other_files_are_refused(data, cause):
    with pytest.raises(Refused, match=cause):
        images.store(data)


def test_a_tiny_gif_of_a_vast_frame_is_refused_before_it_is_filled(monkeypatch):
    size, cleared = struct.pack("<HH", 65_535, 65_535), b"!\xf9\x04\x08\0\0\0\0"
    data = b"GIF89a" + size + b"\0\0\0" + cleared + b",\0\0\0\0" + size + b"\0\x02\0;"
    monkeypatch.setattr(Image.core, "fill", lambda *_: pytest.fail("It was filled."))
    with pytest.raises(Refused, match="megapixels"):
        images.store(data)


def test_too_many_pixels_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "PHOTO_PIXELS", 100)
    with pytest.raises(Refused, match="megapixels"):
        images.store(picture("teal"))


@pytest.mark.parametrize("tag", [ExifTags.Base.XResolution, ExifTags.Base.ResolutionUnit])
def test_a_turned_photo_survives_a_tag_of_the_wrong_type(tag):
    entries = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", tag, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    digest = images.store(picture(size=(60, 40), exif=exif, dpi=(72, 72)))
    with default_storage.open(f"photos/{digest[:2]}/{digest}.jpg") as file:
        assert Image.open(file).size == (40, 60)
