"""From a request note to the things that it asks for or rules out, and the pieces that are them."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from django.db.models import Q

from catalog import phrases
from catalog.browsing import listing
from catalog.models import Product
from catalog.phrases import Meaning, Mention
from catalog.signals import PRODUCTS, TAGS, TAXONOMY
from catalog.taxonomy import index
from recommender.steering import wording
from stylespace.core import stamps
from stylespace.core.names import words

MOST_WISHES = 12
_NOT_ASCII = "[^ -~]"
_AMOUNT = r"(?<![\d.,])(\d{1,6}(?:[.,]\d\d)?)(?![.,]?\d)"
_MONEY = rf"(?:[$€£]\s?{_AMOUNT}|{_AMOUNT}\s?(?:[$€£]|dollars|bucks|euros?|pounds))"
_CEILING = re.compile(
    r"\b(?:under|below|less than|up to|max(?:imum)?|budget(?: is| of|:)?|between \S+ and"
    rf"|(?:no|not|nothing|don['’]?t)(?: \w+){{0,2}} (?:more than|over|above))\s+{_MONEY}"
    rf"|{_MONEY} (?:or (?:less|under)|max|tops)\b",
    re.IGNORECASE,
)
_FLOOR = re.compile(r"\b(?:no|not|nothing) $", re.IGNORECASE)  # “Nothing under $50”.
# Words of a note that a title may have too, without being what she asks for.
_CHATTER = frozenset(
    """about after again all also always and any anything are back been before best big bit both box
    but can coming could day did does everyday everything favorite favourite feel few for from get
    give going good got great had happy has have hello her here his hope how into its just keep kind
    last less let like liked little look looking lot love loved lovely make many match maybe might
    mine month more most much need new next nice now off one ones other our out over own perfect
    piece please pretty really same see send sent she should some soon still style sure thank that
    the their them then there these they thing think this those time too try two under very want
    was way wear wearing week well were what when which while who why will wish with work would year
    yes you your""".split()
)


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
        self._titled = lru_cache(maxsize=500)(self._find_titled)

    def _read(self, note: str) -> list[Wish]:
        found: dict[str, Wish] = {}
        note = note[: phrases.MOST_CHARACTERS]
        if (ceiling := _CEILING.search(note)) and not _FLOOR.search(note[: ceiling.start()]):
            amount = next(filter(None, ceiling.groups())).replace(",", ".")
            dearer = self.shop.cents > round(100 * float(amount))
            found["price"] = Wish("price", f"pieces over {amount}", True, "price", dearer)
            note = f"{note[: ceiling.start()]}, {note[ceiling.end() :]}"
        for mention in self.phrases.find(wording.plain(note), every_word=True)[:100]:
            if len(found) < MOST_WISHES and (wish := self._wish(mention)):
                found.setdefault(wish.key, wish)
        return list(found.values())

    def _wish(self, mention: Mention) -> Wish | None:
        name = " ".join(words(mention.words))
        key, label = f"{'no ' * mention.denied}{phrases.stem(name)}", mention.words.lower()
        if not mention.meanings:
            if len(name) < 3 or not name.isalpha() or {name, phrases.stem(name)} & _CHATTER:
                return None
            pieces = self._titled(phrases.stem(name), ())
            telling = 0 < pieces.sum() <= max(self.shop.exists.sum() / 2, 1)
            return Wish(key, label, mention.denied, key, pieces) if telling else None
        broad = [m for m in mention.meanings if not self.taxonomy.is_narrower(m.attribute)]
        meanings = mention.meanings if mention.denied else tuple(broad) or mention.meanings
        pieces, answered = self._tagged(meanings)
        by_title = self._titled(phrases.stem(name.split()[0]), meanings)
        # A “no” is kept wherever the title says so; a wish, where no tag says otherwise.
        pieces = pieces | (by_title if mention.denied else by_title & ~answered)
        return Wish(key, label, mention.denied, str(meanings[0].attribute), pieces)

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

    def _find_titled(self, stem: str, meanings: tuple[Meaning, ...]) -> np.ndarray:
        """The pieces whose title or free tags have this word, in this sense."""
        start = stem.removesuffix("y")  # As in “butterflies”.
        rows = Product.objects.filter(search__contains=start)
        # A stem has no accents, and the database cannot look past them.
        titled = Q(title__icontains=start) | Q(title__regex=_NOT_ASCII)
        keyed = Q(keywords__key__contains=start) | Q(keywords__key__regex=_NOT_ASCII)
        named = [
            *rows.filter(titled).values_list("pk", "title"),
            *rows.filter(keyed).values_list("pk", "keywords__name"),
        ]

        @cache
        def says_so(text: str) -> bool:
            return start in " ".join(words(text)) and any(
                not m.denied and (set(m.meanings) & set(meanings) or phrases.stem(m.words) == stem)
                for m in self.phrases.find(text, every_word=not meanings)
            )

        return self.shop.among(np.array([pk for pk, text in named if says_so(text)], np.int64))


@lru_cache(maxsize=1)
def _reader(version: tuple[str, ...]) -> Reader:
    return Reader()


def current() -> Reader:
    return _reader(stamps.several(PRODUCTS, TAGS, TAXONOMY))
