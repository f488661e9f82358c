"""The job that encodes each main photo once, by its content's hash."""

import logging
from collections.abc import Callable, Mapping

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
from stylespace.core.pretrained import MODELS, Pretrained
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


def keep(source: str, rows: Mapping[str, np.ndarray]) -> None:
    Encoding.objects.bulk_create(
        [
            Encoding(model=source, digest=digest, numbers=row.astype("<f2").tobytes())
            for digest, row in rows.items()
        ],
        update_conflicts=True,
        update_fields=["numbers"],
        unique_fields=["model", "digest"],
    )


def encode(
    source: str, digests: list[str], describe: Callable[[list[Image.Image]], np.ndarray]
) -> None:
    photos = {digest: photo for digest in digests if (photo := opened(digest))}
    rows = dict(zip(photos, describe(list(photos.values())), strict=True)) if photos else {}
    # A lost file is noted, or it would be tried for ever.
    keep(source, dict.fromkeys(digests, np.zeros(0)) | rows)


def _encode(part: tuple[str, list[str]]) -> int:
    source, digests = part

    def describe(photos: list[Image.Image]) -> np.ndarray:
        folder = MODEL.folder(source)
        from catalog.vision import encoder

        return np.hstack(encoder.describe(folder, photos))

    encode(source, digests, describe)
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
    for count in parts.fan_out(LONG, _encode, ((MODEL.source, c) for c in chunks(now, STEP))):
        progress(done := done + count, total)
    if done < total:
        want(JOB.name)
        return f"{total - done:,} of {total:,} photos to go."
    lost = Encoding.objects.filter(model=MODEL.source, numbers=b"").values("digest")
    covers = Product.objects.filter(cover__in=lost).values_list("cover", flat=True)
    for chunk in chunks(set(covers) - set(digests), STEP):  # Their files may be back.
        _encode((MODEL.source, chunk))
    with transaction.atomic():
        take_turn()
        Encoding.objects.exclude(model__in=[model.source for model in MODELS]).delete()
        signals.encodings_changed()
    return f"{total:,} photos."


JOB = JobKind("encoding", "Photo encoding", LONG, _encode_some, setup=MODEL.setup)
