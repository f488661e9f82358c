"""Says in the shop's words what a feature is, and what two products have in common."""

from functools import cache

import numpy as np

from catalog.taxonomy.index import Taxonomy
from recommender.space.snapshot import Snapshot

NAMED = 3
COMMONPLACE = 0.8  # A tag on more of the products than this tells nothing.


def word_for(feature: int, taxonomy: Taxonomy) -> str:
    word = taxonomy.label(feature) if feature > 0 else taxonomy.category(-feature).name
    return word if word.isupper() else word.lower()


class Likeness:
    def __init__(self, space: Snapshot, taxonomy: Taxonomy) -> None:
        self._space, self._taxonomy = space, taxonomy
        self._columns, self._word = cache(self._telling), cache(self._word_at)

    def between(self, one: int, other: int) -> str:
        """Their rarest shared tags, such as “chevron, gold”."""
        theirs = self._columns(other)
        shared = dict.fromkeys(self._word(at) for at in self._columns(one) if at in theirs)
        return ", ".join(list(shared)[:NAMED])

    def goes_beyond_category(self, one: int, other: int) -> bool:
        theirs, features = self._columns(other), self._space.features
        return any(at in theirs and features[at] > 0 for at in self._columns(one))

    def _telling(self, product: int) -> list[int]:
        tags, share = self._space.catalogue.tags, self._space.feature_shares
        own = tags.indices[tags.indptr[product] : tags.indptr[product + 1]]
        own = own[(share[own] < COMMONPLACE) & (self._space.weights[own] > 0)]
        return own[np.argsort(share[own], kind="stable")].tolist()

    def _word_at(self, column: int) -> str:
        return word_for(int(self._space.features[column]), self._taxonomy)
