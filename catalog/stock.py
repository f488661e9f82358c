"""Units on the shelf: those owned, less those that are reserved or with members."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from django.db.models import F, Q
from django.db.models.functions import Coalesce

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
    stamps.renew(STOCK)


@dataclass(frozen=True)
class Options:
    """Every variant's id, product, options as codes, and price. The code 0 is no option."""

    ids: np.ndarray
    product: np.ndarray
    size: np.ndarray
    colour: np.ndarray
    cents: np.ndarray  # 0 where it has no price.
    codes: dict[str, int]

    def available(self) -> np.ndarray:
        return ~np.isin(self.ids, _sold_out())


@stamps.kept_until_renewed(PRODUCTS)
def options() -> Options:
    price, codes = Coalesce(bulk.hundredths(Coalesce("price", "product__price")), 0), {"": 0}
    rows = Variant.objects.values_list("pk", "product", "size", "colour", price)

    @cache
    def code(option: str) -> int:
        return codes.setdefault(name_key(option), len(codes))

    coded = [(pk, of, code(size), code(colour), cents) for pk, of, size, colour, cents in rows]
    ids, product, size, colour, cents = np.array(coded, np.int64).reshape(-1, 5).T
    return Options(ids, product, size, colour, cents, codes)


@stamps.kept_until_renewed(STOCK)
def _sold_out() -> np.ndarray:
    return bulk.columns(Variant.objects.filter(stock__lte=F("out")), "pk")[0]
