"""A product's most similar pieces, for its page, the API and the `similar` export."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from catalog.models import Product
from catalog.products import for_tiles
from recommender.space import snapshot
from recommender.space.wording import Likeness
from stylespace.core.bulk import chunks
from stylespace.core.models import Role
from stylespace.core.panels import Panel
from stylespace.core.roles import Request
from stylespace.core.tables.kinds import ExportKind, Wanted

COUNT = 10


class Similar(NamedTuple):
    product: Product
    score: float
    shared: str


def neighbours(products: Sequence[int], count: int) -> list[list[tuple[int, float]]]:
    space = snapshot.current()
    found = space.graph.neighbours(space.rows(products), count)
    return [[(space.ids[row], score) for row, score in near] for near in found]


def similar_to(product: Product, count: int = COUNT) -> list[Similar]:
    [near] = neighbours([product.pk], count)
    products = for_tiles(Product.objects.all()).in_bulk([pk for pk, _ in near])
    likeness = Likeness(snapshot.current())
    return [Similar(products[pk], score, likeness.between(product.pk, pk)) for pk, score in near]


def _panel(request: Request, product: Product) -> dict[str, Any]:
    similar = similar_to(product)
    if not request.user.can_style:  # Shared tags would give a tagger other people's answers.
        similar = [piece._replace(shared="") for piece in similar]
    return {"similar": similar, "unplaced": not any(piece.score for piece in similar)}


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    skus = dict(Product.objects.values_list("pk", "sku"))
    active = Product.objects.filter(status=Product.Status.ACTIVE).values_list("sku", "pk")
    for chunk in chunks(sorted(row for row in active if wanted.keeps(row[0]))):
        for (sku, _), near in zip(
            chunk, neighbours([pk for _, pk in chunk], wanted.top), strict=True
        ):
            for rank, (pk, score) in enumerate(near, 1):
                yield sku, skus.get(pk) or Product.objects.get(pk=pk).sku, rank, score


PANEL = Panel("recommender/similar_panel.html", _panel, position=50)
EXPORT = ExportKind(
    "similar",
    "each active product's most similar pieces in stock",
    ("sku", "similar_sku", "rank", "score"),
    _rows,
    listed="sku",
    top=COUNT,
    choices={"by": ("auto", "tags")},
    roles=[Role.STYLIST],
    needs=snapshot.JOBS,
)
