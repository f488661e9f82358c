"""A value's example photos."""

from collections.abc import Sequence
from typing import IO, Any

from catalog.models import Product, Value
from stylespace.core import images
from stylespace.core.errors import Refused

MOST = 6


def on_offer(value: Value) -> list[str]:
    """Its own, and the main photos of some products that have it."""
    tagged = Product.objects.filter(tags__value=value).exclude(cover="")
    return list(dict.fromkeys([*value.examples, *tagged.values_list("cover", flat=True)[:18]]))


def chosen(value: Value, digests: Sequence[str], files: Sequence[IO[Any]] = ()) -> list[str]:
    """The digests to save on it, once the files are stored."""
    if len(set(digests)) + len(files) > MOST:
        raise Refused(f"A value has room for {MOST} example photos.")
    covers = Product.objects.filter(tags__value=value, cover__in=digests)
    if set(digests) - {*value.examples, *covers.values_list("cover", flat=True)}:
        raise Refused(f"An example must be the main photo of a product that has {value}.")
    return list(dict.fromkeys([*digests, *(images.store(images.read_limited(f)) for f in files)]))
