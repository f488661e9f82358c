"""What a product's own words say of each attribute."""

from collections import defaultdict
from dataclasses import dataclass, field

from catalog.phrases import Phrases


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
        for mention in phrases.find(text) if text else ():
            for attribute, value in mention.meanings:
                own = said[attribute]
                found = own.denied if mention.denied else own.description if place else own.title
                found.setdefault(value, mention.words)
    return said
