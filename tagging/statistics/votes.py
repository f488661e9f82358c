"""One attribute's votes as arrays, and the groupings that every statistic starts from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Answer = tuple[int, ...]

NONE = 0  # Stands for "none of these" among value ids, which are positive.


@dataclass(frozen=True, eq=False)
class Votes:
    """At most one vote for each product and tagger. A label is an index into `sets`."""

    products: Ints
    taggers: Ints
    labels: Ints
    sets: Sequence[Answer]
    several: bool = False

    def __post_init__(self) -> None:
        if not len(self.products) == len(self.taggers) == len(self.labels):
            raise ValueError("Products, taggers and labels must be equally long.")

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[int, int, Answer]], several: bool = False) -> "Votes":
        """Build from (product, tagger, answer) rows."""
        labels: dict[Answer, int] = {}
        coded = [
            (product, tagger, labels.setdefault(tuple(sorted(answer)), len(labels)))
            for product, tagger, answer in rows
        ]
        columns = np.array(coded, dtype=np.int64).reshape(-1, 3).T
        return cls(columns[0], columns[1], columns[2], list(labels), several)

    def take(self, which: Ints | Bools) -> "Votes":
        return Votes(
            self.products[which], self.taggers[which], self.labels[which], self.sets, self.several
        )

    @cached_property
    def grouped(self) -> "Grouped":
        # A fixed order within a product makes sums, and so ties, independent of the input's order.
        votes = self.take(np.lexsort((self.taggers, self.products)))
        starts, sizes = runs(votes.products)
        return Grouped(votes, votes.products[starts], sizes)

    @cached_property
    def overlap(self) -> "Grouped":
        """Only the products with two votes or more."""
        return self.grouped.keep(self.grouped.sizes > 1)

    def named(self) -> tuple[Ints, Ints]:
        """A row for each value in each vote: the vote's position and the value's id."""
        used, labels = np.unique(self.labels, return_inverse=True)
        sets = [self.sets[label] for label in used.tolist()]
        lengths = np.array([len(answer) for answer in sets], dtype=np.int64)
        values = np.fromiter(chain.from_iterable(sets), np.int64)
        vote, position = spread((lengths.cumsum() - lengths)[labels], lengths[labels])
        return vote, values[position]


@dataclass(frozen=True, eq=False)
class Grouped:
    """Votes sorted by product, then tagger, with each product's id and number of votes."""

    votes: Votes
    ids: Ints
    sizes: Ints

    @cached_property
    def starts(self) -> Ints:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def rows(self) -> Ints:
        """For each vote, its product's position in `ids`."""
        return np.repeat(np.arange(len(self.ids)), self.sizes)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """Every two votes on one product, once, the lower tagger id first."""
        following = np.arange(1, len(self.rows) + 1)
        return spread(following, (self.starts + self.sizes)[self.rows] - following)

    @cached_property
    def seconded(self) -> Ints:
        """For each vote, how many others gave its product the very same answer."""
        keys = self.rows * len(self.votes.sets) + self.votes.labels
        _, cell, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return counts[cell] - 1

    def keep(self, products: Bools) -> "Grouped":
        return Grouped(
            self.votes.take(products[self.rows]), self.ids[products], self.sizes[products]
        )


def runs(ordered: Ints) -> tuple[Ints, Ints]:
    """The start and length of each run of equal numbers."""
    edge = np.ones(len(ordered) + 1, dtype=bool)
    edge[1:-1] = ordered[1:] != ordered[:-1]
    edges = np.flatnonzero(edge)
    return edges[:-1], edges[1:] - edges[:-1]


def spread(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Lay ranges end to end: for each element, which range it is in and its number."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - lengths.cumsum() + lengths)[owner]


def locate(ordered: Ints, wanted: Ints) -> Ints:
    """Positions in a sorted array; `len(ordered)` for what is not in it."""
    if not len(ordered):
        return np.zeros(len(wanted), dtype=np.int64)
    found = np.searchsorted(ordered, wanted)
    return np.where(ordered.take(found, mode="clip") == wanted, found, len(ordered))


def total(groups: Ints, weights: Floats | Ints | Bools, size: int) -> Floats:
    """The sum of the weights in each of `size` groups."""
    return np.bincount(groups, weights, size).astype(np.float64, copy=False)
