"""The taste graph: from a member's seeds to their neighbours, filled up with a varied list."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from recommender.engine.history import Kind
from recommender.engine.neighbours import nearest

NEIGHBOURS = 20
SEED_WEIGHTS: dict[int, float] = {
    Kind.WISHLISTED: 0.2,
    Kind.LIKED: 0.2,
    Kind.LOVED: 0.3,
    Kind.PURCHASED: 0.4,
}
VARIETY_POOL = 200


class Pick(NamedTuple):
    row: int
    score: float
    seed: tuple[int, int] | None  # The row and reaction that led here, if any.


class TasteGraph:
    """All arrays have a row for each product. Only `offerable` ones are ever returned."""

    def __init__(self, vectors: np.ndarray, popularity: np.ndarray, offerable: np.ndarray) -> None:
        self.vectors, self.popularity = vectors, popularity
        rows = np.flatnonzero(offerable)
        self.by_popularity = rows[np.argsort(-popularity[rows], kind="stable")]
        self._pool = vectors[self.by_popularity]

    def neighbours(self, rows: Sequence[int], count: int) -> list[list[tuple[int, float]]]:
        """For each row, its nearest others and their similarities. The more popular win ties."""
        found, similarities = nearest(self.vectors[list(rows)], self._pool, count + 1)
        lists = zip(rows, self.by_popularity[found].tolist(), similarities.tolist(), strict=True)
        return [
            [pair for pair in zip(near, values, strict=True) if pair[0] != row][:count]
            for row, near, values in lists
        ]

    def recommend(
        self,
        seeds: Sequence[Sequence[tuple[int, int]]],
        barred: Sequence[Collection[int]],
        count: int,
    ) -> list[list[Pick]]:
        """A list for each member, from her (row, reaction) seeds and the rows she may not have."""
        rows = sorted({row for own in seeds for row, _ in own})
        # More than she needs, since some will be barred to her.
        near = dict(zip(rows, self.neighbours(rows, 3 * NEIGHBOURS), strict=True))
        return [self._list(own, near, out, count) for own, out in zip(seeds, barred, strict=True)]

    def _list(
        self,
        seeds: Sequence[tuple[int, int]],
        near: dict[int, list[tuple[int, float]]],
        barred: Collection[int],
        count: int,
    ) -> list[Pick]:
        picks: dict[int, Pick] = {}
        popularity = self._popularity
        for seed in seeds:
            usable = (pair for pair in near[seed[0]] if pair[1] > 0 and pair[0] not in barred)
            for row, similarity in islice(usable, NEIGHBOURS):
                score = similarity + SEED_WEIGHTS[seed[1]] * popularity[row]
                if row not in picks or score > picks[row].score:
                    picks[row] = Pick(row, score, seed)
        ranked = sorted(picks.values(), key=lambda pick: (-pick.score, pick.row))[:count]
        rest = (
            Pick(row, 0.0, None) for row in self.varied if row not in picks and row not in barred
        )
        return ranked + list(islice(rest, count - len(ranked)))

    @cached_property
    def _popularity(self) -> list[float]:
        return self.popularity.tolist()

    @cached_property
    def varied(self) -> list[int]:
        """Every offerable row: first popular ones that are unlike each other, then the rest."""
        ranked = self.by_popularity
        spread = ranked[:: max(len(ranked) // VARIETY_POOL, 1)]
        pool = np.array(list(dict.fromkeys([*ranked[:VARIETY_POOL], *spread])), np.int64)
        vectors, worth = self.vectors[pool], self.popularity[pool].astype(np.float64)
        order, likeness = [], np.zeros(len(pool))
        for taken in range(1, len(pool) + 1):
            choice = int(np.argmax(worth - likeness / taken**0.5))
            order.append(int(pool[choice]))
            worth[choice] = -np.inf
            likeness += (vectors @ vectors[choice]).clip(0) ** 2
        return list(dict.fromkeys(order + ranked.tolist()))
