"""From a request note to the things that it asks for or rules out, and the pieces that are them."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from catalog import phrases
from catalog.browsing import listing
from catalog.phrases import Meaning
from catalog.signals import PRODUCTS, TAGS, TAXONOMY
from catalog.taxonomy import index
from recommender.steering import clauses, titles
from recommender.steering.clauses import Ask, Thing
from stylespace.core import stamps
from stylespace.core.names import words

MOST_WISHES = 12
_AMOUNT = r"(?<![\d.,])(\d{1,6}(?:[.,]\d\d)?)(?![.,]?\d)"
_MONEY = rf"(?:[$€£]\s?{_AMOUNT}|{_AMOUNT}\s?(?:[$€£]|dollars|bucks|euros?|pounds))"
_CEILING = re.compile(
    r"(?:\b(?:under|below|less than|up to|max(?:imum)?|budget(?: is| of|:)?|between \S+ and"
    rf"|(?:no|not|nothing|don['’]?t)(?: \w+){{0,2}} (?:more than|over|above))\s+"
    rf"|\d ?(?:[-–]|to) ?|< ?){_MONEY}"
    rf"|{_MONEY} (?:or (?:less|under)|max|tops|budget|limit)\b"
    # With no currency, a number may as well be inches or years.
    r"|\b(?:budget(?: is| of|:)?|(?:keep it|spend|price[ds]?) (?:under|below|up to))"
    rf"\s+{_AMOUNT}(?! ?(?:inch|cm|mm|[-–\"]|to\b))",
    re.IGNORECASE,
)
_FLOOR = re.compile(r"\b(?:no|not|nothing) $", re.IGNORECASE)  # “Nothing under $50”.


@dataclass(frozen=True, eq=False)
class Wish:
    """`pieces` is a mask by product id. Wishes of one `subject` are alternatives to each other."""

    key: str
    name: str
    denied: bool
    subject: str
    pieces: np.ndarray

    @property
    def label(self) -> str:
        return f"no {self.name}" if self.denied else self.name


class Reader:
    """Good for as long as the products, their tags and the taxonomy stay as they are."""

    def __init__(self) -> None:
        self.taxonomy, self.shop = index.current(), listing.current()
        self.phrases = phrases.current()
        self.read = lru_cache(maxsize=200)(self._read)
        self._tagged = lru_cache(maxsize=200)(self._find_tagged)
        self._titled = titles.finder(self.phrases, self.shop)

    def _read(self, note: str) -> list[Wish]:
        found: dict[str, Wish] = {}
        note = note[: phrases.MOST_CHARACTERS]
        if (ceiling := _CEILING.search(note)) and not _FLOOR.search(note[: ceiling.start()]):
            amount = next(filter(None, ceiling.groups())).replace(",", ".")
            dearer = self.shop.cents > round(100 * float(amount))
            found["price"] = Wish("price", f"pieces over {amount}", True, "price", dearer)
            note = f"{note[: ceiling.start()]}, {note[ceiling.end() :]}"
        for ask in clauses.read(note, self.phrases, self._is_telling):
            if len(found) < MOST_WISHES and (wish := self._wish(ask)):
                found.setdefault(wish.key, wish)
        return list(found.values())

    def _is_telling(self, word: str) -> bool:
        titled = self._titled(phrases.stem(word), ()).sum()
        return bool(0 < titled <= max(self.shop.exists.sum() / 2, 1))

    def _wish(self, ask: Ask) -> Wish | None:
        if not any(thing.meanings or self._is_telling(thing.words) for thing in ask.things):
            return None
        pieces = self._all_of(ask.things, ask.denied)
        if ask.exceptions:
            pieces = pieces & ~self._all_of(ask.exceptions, denied=False)
        key = "no " * ask.denied + phrases.stem(" ".join(words(ask.name)))
        meanings = self._broad(ask.things[0])
        return Wish(
            key, ask.name, ask.denied, str(meanings[0].attribute) if meanings else key, pieces
        )

    def _broad(self, thing: Thing) -> tuple[Meaning, ...]:
        broad = (m for m in thing.meanings if not self.taxonomy.is_narrower(m.attribute))
        return tuple(broad) or thing.meanings

    def _all_of(self, things: list[Thing], denied: bool) -> np.ndarray:
        groups = ([self._pieces(t, denied) for t in own] for own in clauses.alternatives(things))
        return np.logical_and.reduce([np.any(group, axis=0) for group in groups])

    def _pieces(self, thing: Thing, denied: bool) -> np.ndarray:
        if not thing.meanings:
            return self._titled(phrases.stem(thing.words), ())
        meanings = thing.meanings if denied else self._broad(thing)
        pieces, answered = self._tagged(meanings)
        by_title = self._titled(phrases.stem(words(thing.words)[0]), meanings)
        # A “no” is kept wherever the title says so; a wish, where no tag says otherwise.
        return pieces | (by_title if denied else by_title & ~answered)

    def _find_tagged(self, meanings: tuple[Meaning, ...]) -> tuple[np.ndarray, np.ndarray]:
        """The pieces that have one of these values, and those whose attribute is answered."""
        shop, (products, values) = self.shop, listing.all_tags()
        wanted = [m.value for m in meanings if m.attribute]
        siblings = [
            v.pk for m in meanings for v in self.taxonomy.values_by_attribute.get(m.attribute, ())
        ]
        categories = [m.value for m in meanings if not m.attribute]
        pieces = shop.among(products[np.isin(values, wanted)]) | np.isin(shop.category, categories)
        answered = shop.among(products[np.isin(values, siblings)])
        return pieces, answered | ((shop.category > 0) & bool(categories))


@lru_cache(maxsize=1)
def _reader(version: tuple[str, ...]) -> Reader:
    return Reader()


def current() -> Reader:
    return _reader(stamps.several(PRODUCTS, TAGS, TAXONOMY))
