"""A product's most similar pieces, for its page, the API and the `similar` export."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from catalog.browsing.listing import padded
from catalog.models import Product
from catalog.products import AllSkus, in_order
from catalog.taxonomy import index
from recommender.models import MatchRule
from recommender.space import jobs, photos, snapshot
from recommender.space.rules import Rules
from recommender.space.snapshot import Snapshot
from recommender.space.wording import Likeness
from stylespace.core.bulk import chunks
from stylespace.core.models import Role
from stylespace.core.panels import Panel
from stylespace.core.roles import Request
from stylespace.core.tables.kinds import ExportKind, Wanted

COUNT = 10
BY = {"auto": "Overall", "tags": "By tags", "text": "By text", "photo": "By photo"}


class Similar(NamedTuple):
    product: Product
    score: float
    shared: str


def neighbours(
    space: Snapshot,
    products: Sequence[int],
    count: int,
    by: str = "auto",
    rules: Sequence[MatchRule] | None = None,
    allowed: np.ndarray | None = None,
) -> list[list[tuple[int, float]]]:
    """`rules` stand in for the saved ones, as a preview, and `allowed` for the shelf."""
    rules = list(MatchRule.objects.select_related("category")) if rules is None else rules
    allowed = space.listing.shelf() if allowed is None else padded(allowed, len(space.catalogue))
    return space.similarity.nearest(
        products, count, allowed, by, Rules(space, rules).adjust if rules else None
    )


def similar_to(
    product: Product,
    rules: Sequence[MatchRule] | None = None,
    allowed: np.ndarray | None = None,
    by: str = "auto",
) -> list[Similar]:
    space = snapshot.current()
    [near] = neighbours(space, [product.pk], COUNT, by, rules, allowed)
    likeness, scores = Likeness(space, index.current()), dict(near)
    pieces = in_order(list(scores))
    return [Similar(p, scores[p.pk], likeness.between(product.pk, p.pk)) for p in pieces]


def _panel(request: Request, product: Product) -> dict[str, Any]:
    by = request.GET.get("by", "")
    by = by if by in BY else "auto"
    similar, missing = similar_to(product, by=by), ""
    if by == "photo" and not similar and not snapshot.current().photos[product.pk].any():
        missing = photos.why_missing() if product.cover else "It has no photo yet."
    if not request.user.can_style:  # Shared tags would give a tagger other people's answers.
        similar = [piece._replace(shared="") for piece in similar]
    unplaced = not any(piece.score for piece in similar)
    return {
        "similar": similar,
        "unplaced": unplaced,
        "missing": missing,
        "by": by,
        "choices": BY.items(),
    }


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    photos.check_export(wanted)
    return _lists(wanted)


def _lists(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    skus = AllSkus()
    active = Product.objects.filter(status=Product.Status.ACTIVE).values_list("sku", "pk")
    for chunk in chunks(wanted.among(active)):
        found = neighbours(
            snapshot.current(), [pk for _, pk in chunk], wanted.top, wanted.choices["by"]
        )
        for (sku, _), near in zip(chunk, found, strict=True):
            for rank, (pk, score) in enumerate(near, 1):
                yield sku, skus[pk], rank, score


PANEL = Panel("recommender/similar_panel.html", _panel, position=50)
EXPORT = ExportKind(
    "similar",
    "each active product's most similar pieces in stock",
    ("sku", "similar_sku", "rank", "score"),
    _rows,
    listed="sku",
    top=COUNT,
    choices={"by": tuple(BY)},
    roles=[Role.STYLIST],
    needs=(*jobs.FOR_PLACES, jobs.PHOTO, jobs.BEHAVIOUR),
    needs_for={"photo": jobs.FOR_PHOTOS},
)
