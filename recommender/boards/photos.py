"""Adding, reading and removing a member's photos, and the boxes around their pieces."""

import base64
import io
import secrets
from collections.abc import Mapping
from functools import partial
from typing import IO, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import Http404, HttpResponse
from PIL import Image

from recommender.boards.models import EDGES, BoardPhoto, BoardPiece
from recommender.models import Member
from stylespace.core import images, limits
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.turns import take_turn

JOB = "boards"
LONGEST_SIDE = 1600
SMALL = 400  # A quarter of the largest, which a JPEG decodes to quickly.
SMALLEST_BOX = 0.01


def add(member: Member, file: IO[bytes]) -> BoardPhoto:
    """Only the pixels are kept: no location, no date, not even the file's name."""
    data = images.read_limited(file)
    digest, image = images.digest_of(data), images.cleaned(data, LONGEST_SIDE)
    content = ContentFile(images.encoded(image, "JPEG", quality=90))
    name = f"boards/{secrets.token_hex(16)}.jpg"
    try:
        with transaction.atomic():
            take_turn()
            if not Member.objects.filter(pk=member.pk).exists():
                raise Refused("She is no longer a member.")
            if known := member.board.filter(digest=digest).first():
                return known
            if member.board.count() >= limits.BOARD_PHOTOS:
                raise Refused(f"A board holds {limits.BOARD_PHOTOS} photos. Remove one first.")
            default_storage.save(name, content)
            photo = member.board.create(
                digest=digest, file=name, width=image.width, height=image.height
            )
            want(JOB)
    except Exception:
        default_storage.delete(name)
        raise
    return photo


@transaction.atomic
def remove(row: BoardPhoto | BoardPiece) -> None:
    take_turn()
    row.delete()


def on_photo_deleted(instance: BoardPhoto, **_: Any) -> None:
    """Also when she is erased. No job writes a file, so none can come back."""
    transaction.on_commit(partial(default_storage.delete, instance.file))


def content(photo: BoardPhoto) -> bytes | None:
    try:
        with default_storage.open(photo.file) as file:
            return file.read()
    except FileNotFoundError:
        return None


def opened(photo: BoardPhoto, side: int = LONGEST_SIDE) -> Image.Image | None:
    """None if its file is gone or damaged."""
    try:
        image = Image.open(io.BytesIO(content(photo) or b""))
        return images.shrunk(image, side, gap=1).convert("RGB")
    except OSError:
        return None


def picture(photo: BoardPhoto, small: bool) -> HttpResponse:
    """Small ones are made each time, so that she has one file to erase and none is cached."""
    if small:
        image = opened(photo, SMALL)
        data = images.encoded(image, "JPEG", quality=82) if image else None
    else:
        data = content(photo)
    if not data:
        raise Http404
    return HttpResponse(data, content_type="image/jpeg")


def _checked(box: Mapping[str, float]) -> dict[str, float]:
    left, top, right, bottom = (round(box[edge], 4) for edge in EDGES)
    for start, end in ((left, right), (top, bottom)):
        if not (start >= 0 and end <= 1 and round(end - start, 4) >= SMALLEST_BOX):
            raise Refused(
                f"A box lies within the photo, and is at least {SMALLEST_BOX:.0%} as wide and high."
            )
    return dict(zip(EDGES, (left, top, right, bottom), strict=True))


@transaction.atomic
def draw(photo: BoardPhoto, box: Mapping[str, float]) -> BoardPiece:
    take_turn()
    if not BoardPhoto.objects.filter(pk=photo.pk).exists():
        raise Refused("That photo is no longer on her board.")
    if photo.pieces.count() >= limits.BOARD_PIECES:
        raise Refused(f"A photo holds {limits.BOARD_PIECES} boxes. Remove one first.")
    piece = photo.pieces.create(confirmed=True, **_checked(box))
    want(JOB)
    return piece


@transaction.atomic
def confirm(piece: BoardPiece, edges: Mapping[str, float]) -> BoardPiece:
    """Where it is, or with these edges moved. Its old matches go as soon as it moves."""
    take_turn()
    changes: dict[str, Any] = {"confirmed": True, "matched": ""}
    if (box := piece.box | dict(edges)) != piece.box:
        changes |= _checked(box) | {"model": "", "numbers": b"", "nearest": b"", "seed": None}
    if not BoardPiece.objects.filter(pk=piece.pk).update(**changes):
        raise Refused("That box has been removed.")
    want(JOB)
    piece.refresh_from_db()
    return piece


def everything_about(member: Member) -> list[dict[str, Any]]:
    return [
        {
            "added_at": photo.added_at,
            "pieces": list(photo.pieces.values(*EDGES, "confirmed", "seed__sku")),
            "jpeg_in_base64": base64.b64encode(content(photo) or b"").decode(),
        }
        for photo in member.board.all()
    ]
