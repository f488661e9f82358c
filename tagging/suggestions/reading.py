"""What a product's own words say of each attribute."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from catalog.phrases import Mention, Phrases, stem
from tagging.queue.needs import CATEGORY


@dataclass
class Said:
    """The words that name each value."""

    title: dict[int, str] = field(default_factory=dict)
    description: dict[int, str] = field(default_factory=dict)
    denied: dict[int, str] = field(default_factory=dict)

    @property
    def named(self) -> set[int]:
        return {*self.title, *self.description}

    @property
    def conflict(self) -> bool:
        """It matters only where one value is allowed."""
        apart = bool(self.title and self.description) and not {*self.title} & {*self.description}
        return apart or (
            bool(self.title) and self.title.keys() <= self.denied.keys() - self.description.keys()
        )


def read(phrases: Phrases, title: str, *description: str) -> dict[int, Said]:
    said: dict[int, Said] = defaultdict(Said)
    for place, text in enumerate((title, *description)):
        for mention in _mentions(phrases, text) if text else ():
            for attribute, value in mention.meanings:
                own = said[attribute]
                found = own.denied if mention.denied else own.description if place else own.title
                found.setdefault(value, mention.words)
    if kinds := said.get(CATEGORY):  # A “silver ring” is not contradicted by “this ring”.
        titled = [set(map(stem, words.split())) for words in kinds.title.values()]
        kinds.description = {
            pk: words
            for pk, words in kinds.description.items()
            if not any(set(map(stem, words.split())) < own for own in titled)
        }
    return said


def _mentions(phrases: Phrases, text: str) -> Iterator[Mention]:
    for mention in phrases.find(text):
        yield mention
        if all(meaning.attribute == CATEGORY for meaning in mention.meanings):
            for inner in phrases.of_values.find(mention.words):
                yield inner._replace(denied=mention.denied)
