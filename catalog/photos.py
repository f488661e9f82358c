"""A product's photos: adding and removing them, and fetching those known only by URL."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import Coalesce

from catalog.models import Photo, Product
from catalog.vision import encoding
from stylespace.core import images
from stylespace.core.bulk import chunks
from stylespace.core.errors import Refused
from stylespace.core.fetching import fetch
from stylespace.core.jobs import parts
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import SLOW, JobKind, Progress
from stylespace.core.turns import take_turn

State = Photo.State
UPLOADED = 10_000  # The position of uploads: after the photos that a file lists.
SLICE = 48


def refresh_covers(products: Collection[int]) -> None:
    if not products:
        return
    ready = Photo.objects.filter(product=OuterRef("pk"), state=State.READY).values("digest")
    cover = Coalesce(Subquery(ready[:1]), Value(""))
    if Product.objects.filter(pk__in=products).exclude(cover=cover).update(cover=cover):
        want(encoding.JOB.name)


def add(product: Product, data: bytes) -> None:
    digest = images.store(data)
    with transaction.atomic():
        take_turn()
        if not product.photos.filter(digest=digest, state=State.READY).exists():
            product.photos.create(digest=digest, state=State.READY, position=UPLOADED)
        refresh_covers([product.pk])


@transaction.atomic
def remove(photo: Photo) -> None:
    take_turn()
    photo.delete()
    refresh_covers([photo.product_id])


@transaction.atomic
def make_main(photo: Photo) -> None:
    take_turn()
    Photo.objects.filter(product=photo.product_id).update(chosen=False)
    Photo.objects.filter(pk=photo.pk).update(chosen=True)
    refresh_covers([photo.product_id])


@transaction.atomic
def fetch_again() -> None:
    if not settings.FETCH_PHOTOS:
        raise Refused("Fetching is off on this machine (STYLESPACE_FETCH_PHOTOS=0).")
    failed = Photo.objects.filter(state=State.FAILED, source__iregex="^https?://")
    failed.update(state=State.WAITING, error="")
    ask_to_fetch()


def ask_to_fetch() -> None:
    if settings.FETCH_PHOTOS:
        want(JOB.name)


def _download(url: str) -> dict[str, str]:
    try:
        return {"state": State.READY, "digest": images.store(fetch(url))}
    except Refused as refusal:
        return {"state": State.FAILED, "error": str(refusal)}


def _download_all(urls: list[str]) -> list[dict[str, str]]:
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(_download, urls))


def _fetch_some(progress: Progress) -> str:
    """Works a slice at a time, main photos first, so that an import never waits long behind it."""
    if not settings.FETCH_PHOTOS:
        return "Fetching is off on this machine."
    waiting = Photo.objects.filter(state=State.WAITING)
    total = Photo.objects.count()
    progress(total - waiting.count(), total)
    photos = list(waiting.order_by("position", "pk")[: SLICE * parts.breadth()])
    urls = sorted({photo.source for photo in photos})
    fetched = parts.fan_out(SLOW, _download_all, chunks(urls, SLICE))
    results = dict(zip(urls, chain.from_iterable(fetched), strict=True))
    with transaction.atomic():
        take_turn()
        for photo in photos:
            waiting.filter(pk=photo.pk).update(**results[photo.source])
        refresh_covers({photo.product_id for photo in photos})
        if left := waiting.count():
            want(JOB.name)
    return f"{left:,} to go, {Photo.objects.filter(state=State.FAILED).count():,} failed."


JOB = JobKind("photos", "Photo downloads", SLOW, _fetch_some)
