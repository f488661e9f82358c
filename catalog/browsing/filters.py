"""Which products an address's search words and filters ask for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

import numpy as np
from django.http import QueryDict

from catalog.browsing import listing, searching
from catalog.browsing.filing import filed_under
from catalog.models import Product, Tag
from catalog.tags import ProductKeyword
from catalog.taxonomy import index
from stylespace.core.names import words
from stylespace.core.pages import ids_in

SEARCH_WORDS = 8
_PRICE_RANGE = re.compile(r"(\d{1,12}(?:\.\d\d?)?)?-(\d{1,12}(?:\.\d\d?)?)?")


class Filters:
    """Choices within one facet widen the result; choices in different facets narrow it."""

    def __init__(self, query: QueryDict, by_tags: bool = True) -> None:
        self.listing, self.taxonomy, self.by_tags = listing.current(), index.current(), by_tags
        self.text = query.get("q", "").strip()
        self.sort = query.get("sort", "") if query.get("sort") in listing.SORTS else "newest"
        status = query.get("status", "")
        self.status = status if status in (*listing.STATUSES, "any") else Product.Status.ACTIVE
        self.stock = {choice for choice in query.getlist("stock") if choice in ("in", "out")}
        self.categories = ids_in(query.getlist("category"))
        self.keywords = ids_in(query.getlist("keyword"))
        self.prices = [text for text in query.getlist("price") if _PRICE_RANGE.fullmatch(text)][:20]
        self.values: dict[int, list[int]] = defaultdict(list)
        for pk in ids_in(query.getlist("tag")) if by_tags else ():
            if pk in self.taxonomy.all_values:
                value = self.taxonomy.value(pk)
                self.values[value.attribute_id].append(value.pk)
        self._masks = dict(self._conditions())

    def mask(self, without: str | int = "") -> np.ndarray:
        """By product id. `without` leaves out one facet: its name, or its attribute's id."""
        kept = [mask for facet, mask in self._masks.items() if facet != without]
        return np.logical_and.reduce([self.listing.exists, *kept])

    def ids(self) -> np.ndarray:
        order = self.listing.order(self.sort)
        return order[self.mask()[order]]

    def priced(self, text: str) -> np.ndarray:
        """“20-50” is 20 up to but not including 50; either end may be left out."""
        low, high = text.split("-")
        cents = self.listing.cents
        return (cents >= int(Decimal(low or 0) * 100)) & (
            cents < int(Decimal(high or 10**14) * 100)
        )

    def _conditions(self) -> Iterator[tuple[str | int, np.ndarray]]:
        shop = self.listing
        if self.status != "any":
            yield "status", shop.status == listing.STATUSES.index(self.status)
        if len(self.stock) == 1:
            yield "stock", shop.in_stock == ("in" in self.stock)
        if self.categories:
            yield "category", np.isin(shop.category, self.categories)
        if self.prices:
            yield "price", np.logical_or.reduce([self.priced(text) for text in self.prices])
        if self.keywords:
            links = ProductKeyword.objects.filter(keyword__in=self.keywords)
            yield "keyword", shop.found(links, "product")
        for attribute, values in self.values.items():
            yield attribute, self._tagged(values)
        for word in words(self.text)[:SEARCH_WORDS]:
            yield f"word {word}", self._word(word.removesuffix("s") if len(word) > 3 else word)
        if self.text and not words(self.text):
            yield "text", shop.found(Product.objects.filter(title__contains=self.text))

    def _tagged(self, values: list[int]) -> np.ndarray:
        return self.listing.found(Tag.objects.filter(value__in=values), "product")

    def _word(self, word: str) -> np.ndarray:
        """Matches the start of a word, so that “ring” does not find earrings."""

        def named(name: str) -> bool:
            return any(part.startswith(word) for part in words(name))

        taxonomy, shop = self.taxonomy, self.listing
        found = shop.among(searching.current().products_with(word))
        found |= filed_under(shop, taxonomy, named)
        if self.by_tags:
            values = [pk for pk in taxonomy.all_values if named(taxonomy.label(pk))]
            found |= self._tagged([pk for pk in values if not taxonomy.is_no(pk)][:500])
        return found
