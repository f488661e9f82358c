"""The catalogue as arrays, so that filtering and counting barely slow down as it grows."""

from decimal import Decimal
from functools import cached_property
from itertools import pairwise

import numpy as np
from django.db.models import Case, F, QuerySet, When
from django.db.models.functions import Coalesce, Lower

from catalog.mirrors import Columns, mirror
from catalog.models import Product, Tag
from catalog.signals import PRODUCTS, STOCK, TAGS
from stylespace.core import bulk
from stylespace.core.stamps import kept

SORTS = {
    "newest": "Newest first",
    "title": "By title",
    "cheapest": "Lowest price first",
    "dearest": "Highest price first",
}
STATUSES = Product.Status.values
NO_CATEGORY, NO_PRICE = 0, -1


def _read(products: QuerySet[Product]) -> Columns:
    return bulk.columns(
        products,
        "pk",
        Case(*(When(status=status, then=at) for at, status in enumerate(STATUSES))),
        Coalesce("category", NO_CATEGORY),
        Coalesce("filed_as", NO_CATEGORY),
        Coalesce(bulk.hundredths(F("price")), NO_PRICE),
        Coalesce(bulk.Seconds("listed_at"), 0),
    )


_columns = mirror(PRODUCTS, Product.objects.all(), _read)
# Kept apart from the rest, since every box changes it.
_sold_out = mirror(
    STOCK, Product.objects.filter(in_stock=False), lambda rows: bulk.columns(rows, "pk")
)
# The product and the value of every tag.
all_tags = mirror(TAGS, Tag.objects.all(), lambda rows: bulk.columns(rows, "product", "value"))


def _sort_by_title() -> np.ndarray:
    by_title = Product.objects.order_by(Lower("title"), "pk")
    return np.array(by_title.values_list("pk", flat=True), np.int64)


_by_title = kept(PRODUCTS, _sort_by_title)


class Listing:
    """Each array is indexed by product id. `exists` is false where no product has that id."""

    def __init__(self) -> None:
        ids, *columns = _columns()
        self.size = int(ids.max(initial=0)) + 1
        self.spread = spread = np.zeros((len(columns), self.size), np.int64)
        spread[:, ids] = columns
        self.status, self.category, self.filed_as, self.cents, self.listed = spread
        self.exists = self.among(ids)
        self.active = self.exists & (self.status == 0)
        self._orders: dict[str, np.ndarray] = {}

    @property
    def in_stock(self) -> np.ndarray:
        return self.exists & ~self.among(_sold_out()[0])

    def shelf(self) -> np.ndarray:
        """Active, and in stock right now."""
        return self.active & self.in_stock

    def among(self, ids: np.ndarray) -> np.ndarray:
        mask = np.zeros(self.size, bool)
        mask[ids[ids < self.size]] = True
        return mask

    def found(self, rows: QuerySet, column: str = "pk") -> np.ndarray:
        return self.among(bulk.columns(rows, column)[0])

    def order(self, sort: str) -> np.ndarray:
        if sort == "title":
            ids = _by_title()
            return ids[ids < self.size]
        if sort not in self._orders:
            self._orders[sort] = self._sorted(sort)
        return self._orders[sort]

    def _sorted(self, sort: str) -> np.ndarray:
        """Those with no date or price come last."""
        way = 1 if sort == "cheapest" else -1
        ids = np.flatnonzero(self.exists)[::way]
        keys, unknown = (self.listed[ids], 0) if sort == "newest" else (self.cents[ids], NO_PRICE)
        return ids[np.argsort(np.where(keys == unknown, np.inf, way * keys), kind="stable")]

    @cached_property
    def price_edges(self) -> list[Decimal]:
        """Round numbers that part the products into about fifths."""
        priced = self.cents[self.cents > 0]
        fifths = np.quantile(priced, [0.2, 0.4, 0.6, 0.8]) if len(priced) else priced
        prices = (Decimal(int(cents)) / 100 for cents in fifths)
        return sorted({Decimal(f"{round(p, min(1 - p.adjusted(), 2)):f}") for p in prices})

    @property
    def price_bands(self) -> list[str]:
        bands = pairwise(["", *self.price_edges, ""]) if self.price_edges else ()
        return [f"{low}-{high}" for low, high in bands]


def _next(before: Listing, touched: set[int]) -> Listing:
    """New words or photos leave it the same object, so what was made of its arrays is kept."""
    now = Listing()
    same = np.array_equal(now.spread, before.spread) and np.array_equal(now.exists, before.exists)
    return before if same else now


current = kept(PRODUCTS, Listing, _next)


def padded(rows: np.ndarray, size: int, fill: float = 0) -> np.ndarray:
    """An array by product id, with rows for the products that were added since it was made."""
    missing = [(0, size - len(rows))] + [(0, 0)] * (rows.ndim - 1)
    return np.pad(rows, missing, constant_values=fill) if size > len(rows) else rows[:size]
