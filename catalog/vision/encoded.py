"""Every product's main photo as numbers. Reading them needs no model."""

from functools import cached_property

import numpy as np

from catalog.models import Encoding, Product
from catalog.signals import ENCODINGS
from catalog.vision import encoding
from stylespace.core.jobs.registry import JobKind
from stylespace.core.models import Job
from stylespace.core.stamps import kept

COLOURS, FRAME = 205, 7


def by_product(source: str, usual_width: int = 1) -> np.ndarray:
    """What that model made of each product's main photo, or zeros."""
    rows = Encoding.objects.filter(model=source).values_list("digest", "numbers")
    known = {digest: own for digest, own in rows if len(own)}
    covers = Product.objects.exclude(cover="").values_list("pk", "cover") if known else []
    found = {pk: known[cover] for pk, cover in covers if cover in known}
    width = len(next(iter(found.values()))) // 2 if found else usual_width
    numbers = np.zeros((max(found, default=0) + 1, width), np.float32)
    numbers[list(found)] = np.frombuffer(b"".join(found.values()), "<f2").reshape(-1, width)
    return numbers


class Encoded:
    """A row is a product id, and is all zeros unless `has`. Newer products lie past the end.

    `vectors`: the photo model's view of the piece, of length 1.
    `colours`: the square roots of the piece's shares of `colours.PALETTE`, of length 1.
    `frames`: how it was shot (`foreground.Piece.frame`).
    """

    def __init__(self) -> None:
        numbers = by_product(encoding.MODEL.source, COLOURS + FRAME + 1)
        self.vectors, self.colours, self.frames = np.split(numbers, [-COLOURS - FRAME, -FRAME], 1)
        self.has = np.asarray(self.vectors.any(axis=1))

    @cached_property
    def centre(self) -> np.ndarray:
        """What all the shop's photos have in common."""
        return self.vectors.sum(axis=0) / max(int(self.has.sum()), 1)


current = kept(ENCODINGS, Encoded)


def notice() -> str:
    """For a page that rests on photos: why they are missing or behind, or nothing."""
    return encoding.MODEL.why_off() or behind(encoding.JOB, "New photos are being read")


def behind(kind: JobKind, doing: str) -> str:
    job = Job.objects.filter(name=kind.name).first()
    if job and job.owed:
        so_far = f": {job.done:,} of {job.total:,} so far" if job.total else ""
        return job.error or f"{doing}{so_far}."
    return ""
