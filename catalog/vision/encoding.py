"""The job that encodes each main photo once, by its content's hash."""

import logging

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef
from PIL import Image

from catalog import signals
from catalog.models import Encoding, Product
from stylespace.core import images
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import LONG, JobKind, Progress
from stylespace.core.pretrained import Pretrained

MODEL = Pretrained(
    "photo model", "PHOTO_MODEL", ("config.json", "model.safetensors"), needs_vision=True
)
SLICE = 256
log = logging.getLogger(__name__)


def waiting() -> list[str]:
    known = Encoding.objects.filter(model=MODEL.source, digest=OuterRef("cover"))
    products = Product.objects.exclude(cover="").filter(~Exists(known))
    return list(products.order_by("cover").values_list("cover", flat=True).distinct())


def _opened(digest: str) -> Image.Image | None:
    try:
        photo = images.open_stored(digest)
        photo.draft("RGB", (600, 600))
        return photo.convert("RGB")
    except OSError as error:
        log.error("The stored photo %s cannot be read (%s).", digest, error)
        return None


def _encode(digests: list[str]) -> None:
    from catalog.vision import encoder

    folder = MODEL.folder()
    photos = {digest: photo for digest in digests if (photo := _opened(digest))}
    numbers = dict.fromkeys(digests, b"")  # A lost file is noted, or it would be tried for ever.
    if photos:
        rows = np.hstack(encoder.describe(folder, list(photos.values()))).astype("<f2")
        numbers |= {digest: row.tobytes() for digest, row in zip(photos, rows, strict=True)}
    Encoding.objects.bulk_create(
        [Encoding(model=MODEL.source, digest=d, numbers=own) for d, own in numbers.items()],
        ignore_conflicts=True,
    )


def _encode_some(progress: Progress) -> str:
    """A slice at a time, so that other jobs get a turn and a crash loses seconds."""
    if reason := MODEL.why_off():
        return reason
    digests = waiting()
    total = Product.objects.exclude(cover="").values("cover").distinct().count()
    for start in range(0, min(len(digests), SLICE), 32):
        progress(total - len(digests) + start, total)
        _encode(digests[start : start + 32])
    with transaction.atomic():
        if len(digests) > SLICE:
            want(JOB.name)
            return f"{len(digests) - SLICE:,} of {total:,} photos to go."
        Encoding.objects.exclude(model=MODEL.source).delete()
        signals.encodings_changed()
    return f"{total:,} photos."


JOB = JobKind("encoding", "Photo encoding", LONG, _encode_some, setup=MODEL.setup)
