"""The choices beside the grid, each with the number of products that it would give."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from catalog.browsing import listing
from catalog.browsing.filters import Filters
from catalog.models import Product

LISTED = 100


class Option(NamedTuple):
    value: str | int
    label: str
    products: int
    chosen: bool


class Facet(NamedTuple):
    name: str
    title: str
    options: list[Option]

    @property
    def in_use(self) -> bool:
        return any(option.chosen for option in self.options)


def statuses(filters: Filters) -> list[Option]:
    counts = _counts(filters.listing.status[filters.mask("status")])
    choices = [(*choice, counts.get(at, 0)) for at, choice in enumerate(Product.Status.choices)]
    choices.append(("any", "All", sum(counts.values())))
    return [Option(value, label, count, value == filters.status) for value, label, count in choices]


def facets(filters: Filters, show_price: Callable[[Decimal], str]) -> list[Facet]:
    shop = filters.listing
    counts = _counts(shop.category[filters.mask("category")])
    names = {row.pk: row.name for row in filters.taxonomy.categories}
    names[listing.NO_CATEGORY] = "No category"
    categories = (
        Option(pk, names[pk], counts.get(pk, 0), pk in filters.categories) for pk in names
    )
    stocked = _counts(shop.in_stock[filters.mask("stock")].astype(np.int64))
    stock = (
        Option(value, label, stocked.get(code, 0), value in filters.stock)
        for value, label, code in (("in", "In stock", 1), ("out", "Out of stock", 0))
    )
    found = [
        Facet("category", "Category", _commonest_first(categories)),
        Facet("price", "Price", list(_prices(filters, show_price))),
        Facet("stock", "Stock", _commonest_first(stock)),
        *(_tags(filters) if filters.by_tags else ()),
    ]
    return [facet for facet in found if facet.options]


def _prices(filters: Filters, show: Callable[[Decimal], str]) -> Iterator[Option]:
    others = filters.mask("price")
    for text in dict.fromkeys([*filters.listing.price_bands, *filters.prices]):
        low, high = (show(Decimal(end)) if end else "" for end in text.split("-"))
        label = f"{low} to {high}" if low and high else f"{low} or more" if low else f"Under {high}"
        count = int((others & filters.priced(text)).sum())
        if count or text in filters.prices:
            yield Option(text, label, count, text in filters.prices)


def _tags(filters: Filters) -> Iterator[Facet]:
    products, values = listing.all_tags()

    def count(without: str | int) -> dict[int, int]:
        return _counts(values[np.append(filters.mask(without), False).take(products, mode="clip")])

    overall = count("")
    for attribute in filters.taxonomy.attributes:
        chosen = filters.values.get(attribute.pk, [])
        counts = count(attribute.pk) if chosen else overall
        options = (
            Option(value.pk, value.name, counts.get(value.pk, 0), value.pk in chosen)
            for value in filters.taxonomy.values(attribute)
        )
        yield Facet("tag", attribute.name, _commonest_first(options))


def _counts(numbers: np.ndarray) -> dict[int, int]:
    return dict(enumerate(np.bincount(numbers).tolist()))


def _commonest_first(options: Iterable[Option]) -> list[Option]:
    useful = (option for option in options if option.products or option.chosen)
    return sorted(useful, key=lambda option: (not option.chosen, -option.products))[:LISTED]
