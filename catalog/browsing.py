"""Searching, filtering and sorting the catalogue, with a count beside each choice."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Lower
from django.http import QueryDict

from catalog.models import Product, Tag
from catalog.signals import PRODUCTS
from catalog.tags import ProductKeyword
from catalog.taxonomy import index
from stylespace.core.names import words
from stylespace.core.pages import ids_in
from stylespace.core.stamps import kept_until_renewed

SORTS = {
    "newest": ("Newest first", (F("listed_at").desc(nulls_last=True), "-pk")),
    "title": ("By title", (Lower("title"), "pk")),
    "cheapest": ("Lowest price first", (F("price").asc(nulls_last=True), "pk")),
    "dearest": ("Highest price first", (F("price").desc(nulls_last=True), "-pk")),
}
NO_CATEGORY = 0
SEARCH_WORDS = 8
PriceLabel = Callable[[Decimal], str]


class Option(NamedTuple):
    value: str
    label: str
    products: int
    chosen: bool


@dataclass
class Facet:
    name: str
    title: str
    options: list[Option] = field(default_factory=list)

    @property
    def in_use(self) -> bool:
        return any(option.chosen for option in self.options)


class Filters:
    """Choices within one facet widen the result; choices in different facets narrow it."""

    def __init__(self, query: QueryDict, by_tags: bool = True) -> None:
        self.taxonomy, self.by_tags = index.current(), by_tags
        self.text = query.get("q", "").strip()
        self.sort = query.get("sort", "") if query.get("sort") in SORTS else "newest"
        status = query.get("status", "")
        self.status = status if status in (*Product.Status, "any") else Product.Status.ACTIVE
        self.stock = [choice for choice in query.getlist("stock") if choice in ("in", "out")]
        self.categories = ids_in(query.getlist("category"))
        self.keywords = ids_in(query.getlist("keyword"))
        self.prices = [text for text in query.getlist("price") if _price_range(text)][:20]
        self.values: dict[int, list[int]] = defaultdict(list)
        for pk in ids_in(query.getlist("tag")) if by_tags else ():
            if pk in self.taxonomy.all_values:
                value = self.taxonomy.value(pk)
                self.values[value.attribute_id].append(value.pk)
        self.conditions = dict(self._conditions())

    def products(self, without: str | int = "") -> QuerySet[Product]:
        return Product.objects.filter(
            *(q for name, q in self.conditions.items() if name != without)
        )

    def sorted_products(self) -> QuerySet[Product]:
        return self.products().order_by(*SORTS[self.sort][1])

    def _conditions(self) -> Iterator[tuple[str | int, Q]]:
        if self.status != "any":
            yield "status", Q(status=self.status)
        if len(set(self.stock)) == 1:
            yield "stock", Q(in_stock=self.stock[0] == "in")
        if self.categories:
            none = Q(category=None) if NO_CATEGORY in self.categories else Q()
            yield "category", Q(category__in=self.categories) | none
        if self.prices:
            yield "price", Q(*map(_price_range, self.prices), _connector=Q.OR)
        if self.keywords:
            links = ProductKeyword.objects.filter(keyword__in=self.keywords)
            yield "keyword", Q(pk__in=links.values("product"))
        for attribute, values in self.values.items():
            yield attribute, _tagged(values)
        if self.text:
            found = [self._word(word) for word in words(self.text)[:SEARCH_WORDS]]
            yield "text", Q(*found) if found else Q(title__contains=self.text)

    def _word(self, word: str) -> Q:
        """Matches the start of a word, so that “ring” does not find earrings."""

        def named(name: str) -> bool:
            return any(part.startswith(word) for part in words(name))

        taxonomy = self.taxonomy
        match = Q(search__contains=f" {word}" if word.isascii() else word)
        if categories := [row.pk for row in taxonomy.categories if named(row.name)]:
            match |= Q(category__in=categories)
        if self.by_tags:
            labelled = [pk for pk in taxonomy.all_values if named(taxonomy.label(pk))]
            if values := [pk for pk in labelled if not taxonomy.is_no(pk)][:500]:
                match |= _tagged(values)
        return match

    def facets(self, show_price: "PriceLabel") -> list[Facet]:
        categories = [(str(row.pk), row.name, row.pk) for row in self.taxonomy.categories]
        categories.append((str(NO_CATEGORY), "No category", None))  # type: ignore[arg-type]
        stock = [("in", "In stock", True), ("out", "Out of stock", False)]
        facets = [
            self._facet("category", "category", categories, list(map(str, self.categories))),
            self._price_facet(show_price),
            self._facet("stock", "in_stock", stock, self.stock),
            *(self._tag_facets() if self.by_tags else ()),
        ]
        return [facet for facet in facets if facet.options]

    def statuses(self) -> list[Option]:
        counts = dict(self.products("status").values_list("status").annotate(Count("pk")))
        counts["any"] = sum(counts.values())
        choices = [*Product.Status.choices, ("any", "All")]
        return [Option(v, label, counts.get(v, 0), v == self.status) for v, label in choices]

    def _facet(self, name: str, column: str, choices: list, chosen: list[str]) -> Facet:
        counts = dict(self.products(name).values_list(column).annotate(Count("pk")))
        options = (Option(v, label, counts.get(key, 0), v in chosen) for v, label, key in choices)
        return Facet(name, name.title(), _commonest_first(options))

    def _price_facet(self, show: "PriceLabel") -> Facet:
        ranges = list(dict.fromkeys([*_price_bands(), *self.prices]))
        counts = self.products("price").aggregate(
            **{f"n{at}": Count("pk", filter=_price_range(text)) for at, text in enumerate(ranges)}
        )
        facet = Facet("price", "Price")
        for at, text in enumerate(ranges):
            low, high = (show(Decimal(end)) if end else "" for end in text.split("-"))
            label = (
                f"{low} to {high}" if low and high else f"{low} or more" if low else f"Under {high}"
            )
            if counts[f"n{at}"] or text in self.prices:
                facet.options.append(Option(text, label, counts[f"n{at}"], text in self.prices))
        return facet

    def _tag_facets(self) -> Iterator[Facet]:
        def count(tags: QuerySet[Tag], without: str | int) -> dict[int, int]:
            among = tags.filter(product__in=self.products(without).values("pk"))
            return dict(among.values_list("value").annotate(Count("product")))

        overall = count(Tag.objects.all(), "")
        for attribute in self.taxonomy.attributes:
            chosen = self.values.get(attribute.pk, [])
            own = Tag.objects.filter(value__attribute=attribute.pk)
            counts = count(own, attribute.pk) if chosen else overall
            options = (
                Option(str(value.pk), value.name, counts.get(value.pk, 0), value.pk in chosen)
                for value in self.taxonomy.values(attribute)
            )
            yield Facet("tag", attribute.name, _commonest_first(options))


def _commonest_first(options: Iterable[Option]) -> list[Option]:
    useful = (option for option in options if option.products or option.chosen)
    return sorted(useful, key=lambda option: (not option.chosen, -option.products))[:100]


def _tagged(values: list[int]) -> Q:
    return Q(pk__in=Tag.objects.filter(value__in=values).values("product"))


def _price_range(text: str) -> Q:
    """“20-50” is 20 up to but not including 50; either end may be left out."""
    ends = re.fullmatch(r"(\d{1,12}(?:\.\d\d?)?)?-(\d{1,12}(?:\.\d\d?)?)?", text)
    bounds = zip(("price__gte", "price__lt"), ends.groups() if ends else (), strict=False)
    return Q(**{lookup: Decimal(end) for lookup, end in bounds if end})


@kept_until_renewed(PRODUCTS)
def _price_bands() -> list[str]:
    """Round-numbered bands with about a fifth of the products in each."""
    prices = Product.objects.filter(price__gt=0).order_by("price").values_list("price", flat=True)
    count = prices.count()
    fifths = [prices[count * part // 5] for part in range(1, 5)] if count else []
    edges = sorted({round(price, 1 - price.adjusted()) for price in fifths if price})
    ends = ["", *(f"{edge:f}"[:15] for edge in edges), ""]
    return [f"{low}-{high}" for low, high in pairwise(ends)] if edges else []
