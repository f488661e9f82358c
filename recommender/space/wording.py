"""Says in the shop's words what two products have in common."""

from functools import cache

from catalog.taxonomy import index
from recommender.space.snapshot import Snapshot

NAMED = 3


class Likeness:
    def __init__(self, snapshot: Snapshot) -> None:
        self.taxonomy = index.current()
        self._features = cache(snapshot.features)
        self._word = cache(self._word_for)

    def between(self, one: int, other: int) -> str:
        """Their rarest shared tags, such as “chevron, gold”."""
        theirs = self._features(other)
        shared = dict.fromkeys(self._word(f) for f in self._features(one) if f in theirs)
        return ", ".join(list(shared)[:NAMED])

    def _word_for(self, feature: int) -> str:
        word = (
            self.taxonomy.label(feature) if feature > 0 else self.taxonomy.category(-feature).name
        )
        return word if word.isupper() else word.lower()
