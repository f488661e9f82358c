"""Every product's search words as one run of bytes, which is quicker to search than the table."""

from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from catalog.models import Product
from catalog.signals import PRODUCTS
from stylespace.core import bulk, stamps

_SPACE, _COMMA, _WIDE = ord(" "), ord(","), 0xC0  # UTF-8 starts other scripts' letters from there.
COMPARED_BYTES = 200


class _Run:
    def __init__(self, products: QuerySet[Product]) -> None:
        ids, texts = bulk.joined(products, "pk", "search")
        self._ids = np.fromstring(ids, np.int64, sep=",")
        self._text = text = np.frombuffer(texts.encode() + b",", np.uint8)
        self._ends = np.flatnonzero(text == _COMMA)
        # Some scripts put no spaces between their words, so one may start at any of their letters.
        self._starts = np.flatnonzero((text[:-1] == _SPACE) | (text[1:] >= _WIDE)).astype("u4") + 1
        self._initials = text[self._starts]

    def products_with(self, word: str) -> np.ndarray:
        initial, *rest = word.encode()[:COMPARED_BYTES]
        starts = self._starts[np.flatnonzero(self._initials == initial)].astype(np.intp)
        for offset, byte in enumerate(rest, 1):
            starts = starts[self._text.take(starts + offset, mode="clip") == byte]
        return self._ids[np.searchsorted(self._ends, starts)]


@dataclass(frozen=True)
class Words:
    """Products that were edited since the whole run was made have a short run of their own."""

    whole: _Run
    edited: frozenset[int] = frozenset()
    theirs: _Run | None = None

    def products_with(self, word: str) -> np.ndarray:
        """The ids of the products that have a word which starts so."""
        found = self.whole.products_with(word)
        if self.theirs is None:
            return found
        rest = found[~np.isin(found, list(self.edited))]
        return np.concatenate([rest, self.theirs.products_with(word)])


def _load() -> Words:
    return Words(_Run(Product.objects.all()))


def _mend(words: Words, touched: set[int]) -> Words:
    if len(edited := words.edited | touched) > bulk.CHUNK:
        return _load()
    return Words(words.whole, edited, _Run(Product.objects.filter(pk__in=edited)))


current = stamps.kept(PRODUCTS, _load, _mend)
