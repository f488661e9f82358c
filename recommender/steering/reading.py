"""From a request note to the things that it asks for or rules out, and the pieces that are them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from catalog import phrases
from catalog.browsing import listing
from catalog.browsing.filing import filed_under
from catalog.phrases import Meaning
from catalog.signals import PRODUCTS, TAGS, TAXONOMY
from catalog.taxonomy import index
from recommender.steering import clauses, prices, titles
from recommender.steering.clauses import Ask, Thing
from stylespace.core import stamps
from stylespace.core.names import words

MOST_WISHES = 12


@dataclass(frozen=True, eq=False)
class Wish:
    """`pieces` is a mask by product id. Wishes of one `subject` are alternatives to each other."""

    key: str
    name: str
    denied: bool
    subject: str
    pieces: np.ndarray
    about: Meaning | None = None  # What a “no” is about, if that is known of most pieces.

    @property
    def label(self) -> str:
        return f"no {self.name}" if self.denied else self.name


def _stems(text: str) -> set[str]:
    return set(map(phrases.stem, words(text)))


class Reader:
    """Good for as long as the products, their tags and the taxonomy stay as they are."""

    def __init__(self) -> None:
        stamp = stamps.current(PRODUCTS)
        self.taxonomy, self.shop = index.current(), listing.current()
        self.phrases = phrases.current()
        self.read = lru_cache(maxsize=200)(self._read)
        self._tagged = lru_cache(maxsize=200)(self._find_tagged)
        self._filed = lru_cache(maxsize=200)(self._find_filed)
        self._titled = titles.finder(self.phrases, self.shop, stamp)

    def _read(self, note: str) -> list[Wish]:
        found: dict[str, Wish] = {}
        note = note[: phrases.MOST_CHARACTERS]
        for amount, rest in prices.ceilings(note):
            cents, dearer = self.shop.cents, self.shop.cents > float(100 * amount)
            # One that no piece meets is surely misread, and would leave her nothing.
            if (self.shop.active & (cents > 0) & ~dearer).any() or not dearer.any():
                name = f"pieces over {amount:,.2f}".removesuffix(".00")
                found["price"], note = Wish("price", name, True, "price", dearer), rest
                break
        for ask in clauses.read(note, self.phrases, self._is_telling):
            if len(found) < MOST_WISHES and (wish := self._wish(ask)):
                found.setdefault(wish.key, wish)
        return list(found.values())

    def _is_telling(self, word: str) -> bool:
        return bool(0 < self._named(word).sum() <= titles.most(self.shop))

    def _named(self, word: str) -> np.ndarray:
        return np.logical_or(*self._titled(phrases.stem(word), ())) | self._filed(word, ())

    def _find_filed(self, said: str, meanings: tuple[Meaning, ...]) -> np.ndarray:
        """The pieces whose category's name, now or before a merge, says this too."""
        values = {meaning for meaning in meanings if meaning.attribute}

        def says_so(name: str) -> bool:
            if values:
                found = self.phrases.of_values.find(name)
                return any(values & set(own.meanings) for own in found if not own.denied)
            return _stems(said) <= _stems(name)

        return filed_under(self.shop, self.taxonomy, says_so)

    def _is_a_part(self, thing: Thing) -> bool:
        """“Ear hoops” names only those earrings that were filed as such before the merge."""
        wholes = [self.taxonomy.category(m.value) for m in thing.meanings if not m.attribute]
        renamed = bool(wholes) and all(_stems(w.name) != _stems(thing.words) for w in wholes)
        return renamed and bool(self._filed(thing.words, ()).any())

    def _wish(self, ask: Ask) -> Wish | None:
        if not any(thing.meanings or self._is_telling(thing.words) for thing in ask.things):
            return None
        pieces = self._all_of(ask.things, ask.denied)
        if ask.exceptions:
            pieces = pieces & ~self._all_of(ask.exceptions, denied=False)
        key = "no " * ask.denied + phrases.stem(" ".join(words(ask.name)))
        meanings = self._broad(ask.things[0])
        subject = str(meanings[0].attribute) if meanings else key
        plain = ask.denied and meanings and len(ask.things) == 1 and not ask.exceptions
        about = meanings[0] if plain and self._is_mostly_known(meanings[0]) else None
        return Wish(key, ask.name, ask.denied, subject, pieces, about)

    def _is_mostly_known(self, meaning: Meaning) -> bool:
        """Before that, holding back the untagged pieces would leave her box empty."""
        attribute = self.taxonomy.all_attributes.get(meaning.attribute)
        scope = list(self.taxonomy.scope(attribute)) if attribute else []
        asked = self.shop.active & (np.isin(self.shop.category, scope) if scope else True)
        return bool(0 < asked.sum() <= 2 * (asked & self._tagged((meaning,))[1]).sum())

    def _broad(self, thing: Thing) -> tuple[Meaning, ...]:
        broad = (m for m in thing.meanings if not self.taxonomy.is_narrower(m.attribute))
        return tuple(broad) or thing.meanings

    def _all_of(self, things: list[Thing], denied: bool) -> np.ndarray:
        groups = ([self._pieces(t, denied) for t in own] for own in clauses.alternatives(things))
        return np.logical_and.reduce([np.any(group, axis=0) for group in groups])

    def _pieces(self, thing: Thing, denied: bool) -> np.ndarray:
        if not thing.meanings:
            return self._named(thing.words)
        meanings = thing.meanings if denied else self._broad(thing)
        if self._is_a_part(thing):
            last, values = words(thing.words)[-1], tuple(m for m in meanings if m.attribute)
            by_title = self._titled(phrases.stem(last), ())[0]
            return self._filed(thing.words, ()) | by_title | self._tagged(values)[0]
        pieces, answered = self._tagged(meanings)
        by_title, by_keyword = self._titled(phrases.stem(words(thing.words)[0]), meanings)
        by_title = by_title | self._filed(thing.words, meanings)
        # A “no” is kept wherever the title says so; all else, where no tag says otherwise.
        return pieces | (by_title & denied) | ((by_title | by_keyword) & ~answered)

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
