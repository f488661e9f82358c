"""Every product's search words as one run of bytes, which is quicker to search than the table."""

import numpy as np

from catalog.models import Product
from catalog.signals import PRODUCTS
from stylespace.core import bulk
from stylespace.core.stamps import kept_until_renewed

_SPACE, _COMMA, _WIDE = ord(" "), ord(","), 0xC0  # UTF-8 starts other scripts' letters from there.
COMPARED_BYTES = 200


class Words:
    def __init__(self) -> None:
        ids, texts = bulk.joined(Product.objects.all(), "pk", "search")
        self._ids = np.fromstring(ids, np.int64, sep=",")
        self._text = text = np.frombuffer(texts.encode() + b",", np.uint8)
        self._ends = np.flatnonzero(text == _COMMA)
        # Some scripts put no spaces between their words, so one may start at any of their letters.
        self._starts = np.flatnonzero((text[:-1] == _SPACE) | (text[1:] >= _WIDE)).astype("u4") + 1
        self._initials = text[self._starts]

    def products_with(self, word: str) -> np.ndarray:
        """The ids of the products that have a word which starts so."""
        initial, *rest = word.encode()[:COMPARED_BYTES]
        starts = self._starts[np.flatnonzero(self._initials == initial)].astype(np.intp)
        for offset, byte in enumerate(rest, 1):
            starts = starts[self._text.take(starts + offset, mode="clip") == byte]
        return self._ids[np.searchsorted(self._ends, starts)]


current = kept_until_renewed(PRODUCTS)(Words)
