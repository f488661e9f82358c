"""Units on the shelf: those owned, less those that are reserved or with members."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from catalog.mirrors import Columns, mirror
from catalog.models import Product, Variant
from catalog.signals import PRODUCTS, STOCK
from stylespace.core import bulk, stamps
from stylespace.core.names import name_key

AVAILABLE = Q(stock=None) | Q(stock__gt=F("out"))


def reserve(variant: Variant) -> bool:
    """False if the last unit has gone. The conditional update is what settles a race."""
    if not Variant.objects.filter(AVAILABLE, pk=variant.pk).update(out=F("out") + 1):
        return False
    _moved(variant)
    return True


def release(variant: Variant, leaves: bool = False) -> None:
    """A reserved unit goes back on the shelf or, bought or written off, leaves the shop."""
    Variant.objects.filter(pk=variant.pk, out__gt=0).update(out=F("out") - 1)
    adjust(variant, -leaves)


def adjust(variant: Variant, units: int) -> None:
    """Notes the figure from before, so that importing it again does not bring the unit back."""
    if units:
        changes = {"stale_stock": Coalesce("stale_stock", "stock"), "stock": F("stock") + units}
        Variant.objects.filter(pk=variant.pk, stock__gte=-units).update(**changes)
    _moved(variant)


def _moved(variant: Variant) -> None:
    in_stock = Variant.objects.filter(AVAILABLE, product=variant.product_id).exists()
    Product.objects.filter(pk=variant.product_id).exclude(in_stock=in_stock).update(
        in_stock=in_stock
    )
    stamps.renew(STOCK, [variant.product_id])


@lru_cache(maxsize=10_000)
def code(option: str) -> int:
    """A size or a colour as a number, which holds within this process. No option is 0."""
    return hash(key) % 2**62 + 1 if (key := name_key(option)) else 0


@dataclass(frozen=True)
class Options:
    """Every variant's product, id, options as codes, and price."""

    product: np.ndarray
    ids: np.ndarray
    size: np.ndarray
    colour: np.ndarray
    cents: np.ndarray  # 0 where it has no price.

    def available(self) -> np.ndarray:
        return ~np.isin(self.ids, _sold_out()[1])


def _read(variants: QuerySet[Variant]) -> Columns:
    price = Coalesce(bulk.hundredths(Coalesce("price", "product__price")), 0)
    rows = variants.values_list("product", "pk", "size", "colour", price)
    coded = [(of, pk, code(size), code(colour), cents) for of, pk, size, colour, cents in rows]
    return list(np.array(coded, np.int64).reshape(-1, 5).T)


_options = mirror(PRODUCTS, Variant.objects.all(), _read)
_sold_out = mirror(
    STOCK,
    Variant.objects.filter(stock__lte=F("out")),
    lambda rows: bulk.columns(rows, "product", "pk"),
)


def options() -> Options:
    return Options(*_options())
