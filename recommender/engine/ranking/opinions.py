"""Events boiled down to one opinion for each member and product."""

from typing import NamedTuple

import numpy as np

from recommender.engine.history import PINNED, Kind
from recommender.engine.ranking.inputs import Events

POSITIVE = (Kind.WISHLISTED, Kind.LIKED, Kind.LOVED, Kind.PURCHASED)
INTEREST: dict[int, float] = {
    Kind.VIEWED: 0.2,
    Kind.RECEIVED: 0.3,
    Kind.WISHLISTED: 0.8,
    Kind.LIKED: 1.0,
    Kind.LOVED: 1.2,
    Kind.PURCHASED: 1.2,
    PINNED: 0.6,
}
WEIGHTS = np.array([INTEREST.get(kind, 0.0) for kind in range(PINNED + 1)], np.float32)


class Opinions(NamedTuple):
    """Sorted by member, and for each member by her last event on the product."""

    members: np.ndarray
    products: np.ndarray
    weights: np.ndarray  # Her strongest interest; -1 for a dislike.
    first: np.ndarray
    last: np.ndarray

    def where(self, which: np.ndarray) -> "Opinions":
        return Opinions(*(column[which] for column in self))

    def newer(self) -> np.ndarray:
        """How many later opinions the same member has."""
        ends = np.searchsorted(self.members, self.members, side="right")
        return ends - 1 - np.arange(len(ends))


def opinions(events: Events) -> Opinions:
    """Members must be numbered from 0. A dislike undoes all before it; an unwish, the wish."""
    if not len(events):
        none = np.zeros(0, np.int32)
        return Opinions(none, none, np.zeros(0, np.float32), events.days, events.days)
    keys = events.members.astype(np.int64) * (events.products.max() + 1) + events.products
    order = np.argsort(keys, kind="stable")
    kinds, opens = events.kinds[order], np.diff(keys[order], prepend=-1) > 0
    starts, pair = np.flatnonzero(opens), np.cumsum(opens) - 1

    def latest(kind: Kind) -> np.ndarray:
        return np.maximum.reduceat(np.where(kinds == kind, order, -1), starts)

    disliked = latest(Kind.DISLIKED)
    unwished = (kinds == Kind.WISHLISTED) & (order < latest(Kind.UNWISHLISTED)[pair])
    standing = (order > disliked[pair]) & ~unwished
    weights = np.maximum.reduceat(WEIGHTS[kinds] * standing, starts)
    weights[(disliked >= 0) & (weights <= INTEREST[Kind.RECEIVED])] = -1
    first, last = order[starts], np.maximum.reduceat(order, starts)
    # With wider indices, SciPy would copy a whole table to multiply it by one member's row.
    members, products = (ids[last].astype(np.int32) for ids in (events.members, events.products))
    found = Opinions(members, products, weights, events.days[first], events.days[last])
    return found.where(np.lexsort((last, found.members)))


def numbered(events: Events) -> Events:
    members = np.unique(events.members, return_inverse=True)[1]
    return Events(members, events.products, events.kinds, events.days)
