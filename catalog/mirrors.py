"""Columns of the catalogue's tables as arrays in memory, read again only for changed products."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django.db.models import QuerySet

from catalog.models import Product
from stylespace.core import bulk, stamps

Columns = list[np.ndarray]


def mirror(
    stamp: str, rows: QuerySet[Any], read: Callable[[QuerySet[Any]], Columns]
) -> Callable[[], Columns]:
    """`read` gives the product's id first. The rows come in no fixed order."""
    among = "pk__in" if rows.model is Product else "product__in"

    def mend(before: Columns, touched: set[int]) -> Columns:
        fresh = [read(rows.filter(**{among: chunk})) for chunk in bulk.chunks(touched)]
        rest = ~np.isin(before[0], list(touched))
        return [np.concatenate([old[rest], *new]) for old, *new in zip(before, *fresh, strict=True)]

    return stamps.kept(stamp, lambda: read(rows.all()), mend)
