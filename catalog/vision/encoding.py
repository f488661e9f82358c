"""The job that encodes each main photo once, by its content's hash."""

import logging

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef
from PIL import Image

from catalog import signals
from catalog.models import Encoding, Product
from stylespace.core import images
from stylespace.core.bulk import chunks
from stylespace.core.errors import Unavailable
from stylespace.core.jobs import parts
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import LONG, JobKind, Progress
from stylespace.core.pretrained import Pretrained
from stylespace.core.turns import take_turn

MODEL = Pretrained(
    "photo model", "PHOTO_MODEL", ("config.json", "model.safetensors"), needs_vision=True
)
SLICE, STEP = 256, 32
log = logging.getLogger(__name__)


def waiting() -> list[str]:
    known = Encoding.objects.filter(model=MODEL.source, digest=OuterRef("cover"))
    products = Product.objects.exclude(cover="").filter(~Exists(known))
    return list(products.order_by("cover").values_list("cover", flat=True).distinct())


def opened(digest: str) -> Image.Image | None:
    try:
        photo = images.open_stored(digest)
        photo.draft("RGB", (600, 600))
        return photo.convert("RGB")
    except OSError as error:
        log.error("The stored photo %s cannot be read (%s).", digest, error)
        return None


def _encode(digests: list[str]) -> None:
    photos = {digest: photo for digest in digests if (photo := opened(digest))}
    numbers = dict.fromkeys(digests, b"")  # A lost file is noted, or it would be tried for ever.
    if photos:
        folder = MODEL.folder()
        from catalog.vision import encoder

        rows = np.hstack(encoder.describe(folder, list(photos.values()))).astype("<f2")
        numbers |= {digest: row.tobytes() for digest, row in zip(photos, rows, strict=True)}
    Encoding.objects.bulk_create(
        [Encoding(model=MODEL.source, digest=d, numbers=own) for d, own in numbers.items()],
        update_conflicts=True,
        update_fields=["numbers"],
        unique_fields=["model", "digest"],
    )


def _encode_as(part: tuple[str, list[str]]) -> int:
    source, digests = part
    if source != MODEL.source:
        raise Unavailable(f"This worker's photo model is not {source}.")
    _encode(digests)
    return len(digests)


def _encode_some(progress: Progress) -> str:
    if reason := MODEL.why_off():
        signals.encoding_skipped.send(None)
        return reason
    try:
        return _encode_a_slice(progress)
    except Unavailable:
        signals.encoding_skipped.send(None)
        raise


def _encode_a_slice(progress: Progress) -> str:
    """A slice at a time, so that other jobs get a turn and a crash loses seconds."""
    digests = waiting()
    total = Product.objects.exclude(cover="").values("cover").distinct().count()
    now, done = digests[: SLICE * parts.breadth()], total - len(digests)
    progress(done, total)
    for count in parts.fan_out(LONG, _encode_as, ((MODEL.source, c) for c in chunks(now, STEP))):
        progress(done := done + count, total)
    if done < total:
        want(JOB.name)
        return f"{total - done:,} of {total:,} photos to go."
    lost = Encoding.objects.filter(model=MODEL.source, numbers=b"").values("digest")
    covers = Product.objects.filter(cover__in=lost).values_list("cover", flat=True)
    for chunk in chunks(set(covers) - set(digests), STEP):  # Their files may be back.
        _encode(chunk)
    with transaction.atomic():
        take_turn()
        Encoding.objects.exclude(model=MODEL.source).delete()
        signals.encodings_changed()
    return f"{total:,} photos."


JOB = JobKind("encoding", "Photo encoding", LONG, _encode_some, setup=MODEL.setup)
