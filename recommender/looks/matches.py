"""What goes with a piece or a set, for pages, the API and the `complements` export."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import scipy

from catalog.browsing import listing
from catalog.browsing.listing import padded
from catalog.models import Category, Product
from catalog.products import AllSkus, in_order
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from catalog.vision import encoding
from recommender.engine.complements.matching import COUNT, Matcher
from recommender.looks.ready import LOOKS
from recommender.space import jobs, stages
from stylespace.core.bulk import chunks
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, Wanted

ENOUGH = 40  # Outfits, or their worth in other lessons.
FALLBACK = "There are too few outfits to learn from, so pieces are matched by style and colour."
_UNBUILT: stages.Arrays = {
    "vectors": np.zeros((0, 1), np.float32),
    "appeal": np.zeros(0, np.float32),
    "guessed": np.zeros(0, np.int64),
    "met": np.zeros((3, 0)),
}


class Group(NamedTuple):
    category: Category
    pieces: list[tuple[Product, float]]


def matcher_of(stage: stages.Arrays, category: np.ndarray) -> Matcher:
    vectors, appeal, guessed = (
        padded(stage[name], len(category)) for name in ("vectors", "appeal", "guessed")
    )
    counts, *cells = stage["met"].astype(np.int64)
    size = max(category.max(), cells[0].max(initial=0)) + 1
    return Matcher(
        vectors, appeal, category, guessed, scipy.sparse.csr_array((counts, cells), (size, size))
    )


@lru_cache(maxsize=1)
def _matcher(file: str | None, shop: listing.Listing) -> Matcher:
    return matcher_of(stages.load(LOOKS, file) or _UNBUILT, shop.category)


def current() -> Matcher:
    """The newest stage, with the products and their categories as they are right now."""
    return _matcher(stages.newest().get(LOOKS), listing.current())


def caveat(matcher: Matcher, products: Sequence[int] = ()) -> str:
    """What a reader should know of how these products' matches were found, or nothing."""
    if len(products) and not matcher.vectors[list(products)].any():
        return "Too little is known of it yet, so these are simply pieces from other categories."
    return "" if matcher.learned else FALLBACK


def goes_with(
    matcher: Matcher,
    products: Sequence[int],
    categories: Sequence[int],
    allowed: np.ndarray,
    count: int,
    taxonomy: Taxonomy,
) -> list[Group]:
    """The best for all these products together, in each of the categories."""
    query = matcher.vectors[list(products)].mean(axis=0)[None]
    lists = {own: matcher.lists(query, own, allowed, count)[0] for own in categories}
    pieces = {p.pk: p for p in in_order([pk for own in lists.values() for pk, _ in own])}
    return [
        Group(taxonomy.category(category), [(pieces[pk], score) for pk, score in own])
        for category, own in lists.items()
    ]


def shelf_for(matcher: Matcher, hers: np.ndarray | None = None) -> np.ndarray:
    """What is in stock, or one member's part of that."""
    return padded(listing.current().shelf() if hers is None else hers, len(matcher.category))


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    active = Product.objects.filter(status=Product.Status.ACTIVE).values_list("sku", "pk")
    anchors, skus, matcher = wanted.among(active), AllSkus(), current()
    shelf, names = shelf_for(matcher), sorted((c.name, c.pk) for c in index.current().categories)
    if note := caveat(matcher):
        wanted.say(note)
    for chunk in chunks(anchors, max(3_000 // wanted.top, 1)):
        rows = np.array([pk for _, pk in chunk])
        suited = np.array([matcher.suited([pk]) for pk in rows])
        lists: list[list[Any]] = [[] for _ in chunk]
        for name, category in names:
            if category < suited.shape[1] and len(asking := np.flatnonzero(suited[:, category])):
                found = matcher.lists(matcher.vectors[rows[asking]], category, shelf, wanted.top)
                for at, own in zip(asking.tolist(), found, strict=True):
                    lists[at].append((name, own))
        for (sku, _), groups in zip(chunk, lists, strict=True):
            for name, own in groups:
                for rank, (pk, score) in enumerate(own, 1):
                    yield sku, skus[pk], name, rank, score


EXPORT = ExportKind(
    "complements",
    "the pieces in stock that go with each active product, by category",
    ("sku", "complement_sku", "category", "rank", "score"),
    _rows,
    listed="sku",
    top=COUNT,
    roles=[Role.STYLIST],
    needs=(encoding.JOB.name, *jobs.FOR_PLACES, LOOKS),
)
