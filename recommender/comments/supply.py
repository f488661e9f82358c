"""The stock that matches a theme of requests."""

from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.http import QueryDict

from catalog.browsing import listing
from catalog.browsing.filters import Filters
from catalog.models import Product
from catalog.taxonomy import index
from recommender.comments import reports
from recommender.comments.models import Theme

SHOWN = 6


def matching(theme: Theme) -> dict[str, Any]:
    """By the tags and categories that its requests name, or failing those by its first keyword."""
    shop, taxonomy, (tagged, values) = listing.current(), index.current(), listing.all_tags()
    mask, names = shop.active.copy(), []
    for ask in theme.asks:
        own = [taxonomy.value(pk).pk for attribute, pk in ask["meanings"] if attribute]
        kinds = [taxonomy.category(pk) for attribute, pk in ask["meanings"] if not attribute]
        has = shop.among(tagged[np.isin(values, own)])
        mask &= (has | np.isin(shop.category, [kind.pk for kind in kinds])) != ask["denied"]
        names.append("no " * ask["denied"] + (kinds[0].name if kinds else taxonomy.label(own[0])))
    if not names and theme.keywords:
        mask = Filters(QueryDict(urlencode({"q": theme.keywords[0]}))).mask()
        names = [f"“{theme.keywords[0]}”"]
    mask &= bool(names)
    newest = np.flatnonzero(mask & shop.in_stock)[::-1]
    pieces = Product.objects.filter(pk__in=newest[:SHOWN].tolist()).order_by("-pk")
    return {
        "matched_on": names,
        "in_stock": len(newest),
        "sold_out": int(mask.sum()) - len(newest),
        "stock_share": len(newest) / max(int(shop.shelf().sum()), 1),
        "pieces": pieces,
        "skus": [piece.sku for piece in pieces],
    }


def moving() -> list[dict[str, Any]]:
    """The rising and falling requests, from the steepest rise down."""
    themes = reports.listed("request").filter(trend__direction__in=["rising", "falling"])
    rows = [{"theme": theme, **(theme.trend or {}), **matching(theme)} for theme in themes]
    return sorted(rows, key=lambda row: row["earlier_share"] - row["recent_share"])
