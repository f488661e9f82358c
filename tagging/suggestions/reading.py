"""What a product's own words say of each attribute."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from catalog.colour_names import colour_of
from catalog.models import Attribute, Product
from catalog.phrases import MOST_CHARACTERS, Mention, Phrases, stem
from tagging.queue.needs import CATEGORY

PASTED = 3  # Titles that one description must contradict before it is taken for a stray copy.
# The rest of such a sentence is about other pieces.
_ELSEWHERE = re.compile(
    r"\b(?:also (?:available|comes?|offered) in|shown (?:here )?with|pairs (?:well|\w+ly) with"
    r"|(?:pair|wear|style|layer) (?:it|them|this|these) with|model (?:is )?wear|no two )[^.!;\n]*",
    re.IGNORECASE,
)
_MIXED = re.compile(r"[&/,]|\b(?:and|or)\b", re.IGNORECASE)
_ADDS = re.compile(r"\b(?:with|by|accent\w*|featur\w+|plus)\b[^.!;:\n]*$", re.IGNORECASE)


class Words(NamedTuple):
    """These are also the names of a product's fields."""

    title: str
    description: str
    composition: str
    category_id: int | None
    filed_as_id: int | None

    @classmethod
    def of(cls, product: Product) -> "Words":
        return cls(*(getattr(product, name) for name in cls._fields))


@dataclass
class Said:
    """The words that name each value."""

    title: dict[int, str] = field(default_factory=dict)
    description: dict[int, str] = field(default_factory=dict)
    denied: dict[int, str] = field(default_factory=dict)
    lacking: str = ""  # Words that say it has none at all, as “No stones” does.
    first: str = "title"  # Where the words in `title` are from.
    adds: bool = False  # The description gives a further value, as “accented with crystals” does.

    @property
    def named(self) -> set[int]:
        return {*self.title, *self.description}

    @property
    def conflict(self) -> bool:
        apart = bool(self.title and self.description) and not {*self.title} & {*self.description}
        return (apart and not self.adds) or (
            bool(self.title) and self.title.keys() <= self.denied.keys() - self.description.keys()
        )


def read(phrases: Phrases, words: Words) -> dict[int, Said]:
    said: dict[int, Said] = defaultdict(Said)
    for place, text in enumerate((words.title, words.description, words.composition)):
        text = text[:MOST_CHARACTERS]
        text = _ELSEWHERE.sub("", text) if place else text
        for mention in _mentions(phrases, text) if text else ():
            for attribute, value in phrases.with_colours(mention.meanings):
                own = said[attribute]
                found = own.denied if mention.denied else own.description if place else own.title
                found.setdefault(value, mention.words)
                if place and own.title and _takes_several(phrases, attribute):
                    own.adds |= bool(_ADDS.search(text, max(mention.start - 80, 0), mention.start))
        for attribute, lacking in phrases.lacks(text) if text else ():
            said[attribute].lacking = lacking
    for attribute, named in _filed(phrases, words.category_id, words.filed_as_id).items():
        if attribute not in said:
            said[attribute] = Said(dict(named), first="category")
    for own in said.values():
        if own.lacking and not own.description:
            own.denied |= dict.fromkeys(own.title, own.lacking)
    if kinds := said.get(CATEGORY):  # A “silver ring” is not contradicted by “this ring”.
        titled = [set(map(stem, words.split())) for words in kinds.title.values()]
        kinds.description = {
            pk: words
            for pk, words in kinds.description.items()
            if not any(set(map(stem, words.split())) < own for own in titled)
        }
    return said


def _takes_several(phrases: Phrases, attribute: int) -> bool:
    return bool(attribute) and phrases.taxonomy.attribute(attribute).kind == Attribute.Kind.SEVERAL


@lru_cache(maxsize=256)
def _filed(phrases: Phrases, category: int | None, former: int | None) -> dict[int, dict[int, str]]:
    """What its category names, by attribute: “Ear hoop” a hoop, even once merged into Earrings."""
    taxonomy = phrases.taxonomy
    if former in taxonomy.all_categories and taxonomy.category(former).pk == category:
        category = former
    name = taxonomy.all_categories[category].name if category in taxonomy.all_categories else ""
    named: dict[int, dict[int, str]] = defaultdict(dict)
    for mention in () if _MIXED.search(name) else phrases.of_values.find(name):
        rest = name.replace(mention.words, "").strip()
        # “Silver rings” are silver, but “Black Friday” is not black.
        idle = colour_of(mention.words) and rest and not phrases.find(rest)
        if not (mention.denied or idle):
            for attribute, value in phrases.with_colours(mention.meanings):
                named[attribute].setdefault(value, mention.words)
    return named


def _mentions(phrases: Phrases, text: str) -> Iterator[Mention]:
    for mention in phrases.find(text.replace("\n", ".")):  # A “no” ends with its line.
        yield mention
        if all(meaning.attribute == CATEGORY for meaning in mention.meanings):
            for inner in phrases.of_values.find(mention.words):
                yield inner._replace(denied=mention.denied, start=mention.start)


def set_aside_pasted(said: dict[int, Said], descriptions: dict[int, str]) -> None:
    """One description on many products says nothing where it mostly contradicts their titles."""
    sharers = defaultdict(list)
    for pk, own in said.items():
        if own.description:
            sharers[descriptions[pk]].append(own)
    for alike in sharers.values():
        against = [own.conflict for own in alike if own.title]
        if sum(against) >= max(PASTED, len(against) / 2):
            for own in alike:
                own.description = own.description if own.title else {}
