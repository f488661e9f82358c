"""From the learned space to varied lists of what goes with a piece, category by category."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
import scipy

from recommender.engine.neighbours import STRIP_CELLS, best

COUNT = 10
SPARES = 20  # Pieces past the end of a list that may move up into it.
HEAD = 12  # A piece pays for resembling a better one among this many.
ALIKE, REPEAT_COST = 0.7, 0.2
# Categories that have never met may still go together, if their other companions lead one to expect
# about this many meetings: enough to be plausible, and too few for none to be telling.
UNTELLING = 0.5, 3


class Matcher:
    """`met` counts the sets that hold each two categories. With none, all categories go together.

    `guessed` stands in for an anchor's unknown category.
    """

    def __init__(
        self,
        vectors: np.ndarray,
        appeal: np.ndarray,
        category: np.ndarray,
        guessed: np.ndarray,
        met: scipy.sparse.csr_array,
    ) -> None:
        self.vectors, self.appeal, self.category, self.met = vectors, appeal, category, met
        self.learned = bool(met.nnz)
        self.kind = np.where(category > 0, category, guessed)
        self.sizes = np.bincount(category, minlength=met.shape[0])
        self.sizes[0] = 0
        self.affinity, self._pool = cache(self._affinity), cache(self._members)

    def _affinity(self, own: int) -> np.ndarray:
        """By category: the share of this one's sets that hold it. 0 means they don't go."""
        seen = self.met.diagonal()
        if own < len(seen) and seen[own]:
            shares = self.met[[own]].toarray()[0] / seen[own]
            companions = shares * (np.arange(len(seen)) != own) / np.maximum(seen, 1)
            expected = seen[own] * (self.met @ companions) / max(shares.sum() - 1, 1)
            shares += 1e-5 * ((expected > UNTELLING[0]) & (expected < UNTELLING[1]))
            shares[seen == 0] = 1e-6  # Nothing is known against a category that is in no set.
        else:
            shares = (self.sizes + seen) / max((self.sizes + seen).sum(), 1)
        return shares * (self.sizes > 0) * (np.arange(len(shares)) != own)

    def _members(self, category: int) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(self.category == category)
        return rows, self.vectors[rows]

    def suited(self, anchors: Sequence[int]) -> np.ndarray:
        """By category: how well it goes with the anchor that it suits least."""
        return np.min([self.affinity(own) for own in self.kind[list(anchors)].tolist()], axis=0)

    def categories(self, anchors: Sequence[int], allowed: np.ndarray) -> list[int]:
        """Those that go with all the anchors and have an allowed piece, the most usual first."""
        stocked = np.bincount(self.category[allowed], minlength=len(self.sizes)) > 0
        shares = self.suited(anchors) * stocked
        return np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist()

    def lists(
        self, queries: np.ndarray, category: int, allowed: np.ndarray, count: int
    ) -> list[list[tuple[int, float]]]:
        """For each query vector, the category's best pieces and their scores."""
        rows, vectors = self._pool(category)
        offered = allowed[rows]
        appeal = np.where(offered, self.appeal[rows], -9)[:, None]
        depth = min(count + SPARES, int(offered.sum()))
        if not depth:
            return [[] for _ in queries]
        found, step = [], max(STRIP_CELLS // max(len(rows), depth * vectors.shape[1]) // 8, 1)
        for start in range(0, len(queries), step):
            near, scores = best(vectors @ queries[start : start + step].T + appeal, depth)
            theirs = vectors[near]
            alike = np.tril(theirs @ theirs[:, :HEAD].transpose(0, 2, 1), -1).max(axis=2)
            scores -= REPEAT_COST * np.square(np.maximum(alike - ALIKE, 0) / (1 - ALIKE))
            order = np.argsort(-scores.round(4), axis=1, kind="stable")[:, :count]
            chosen, worth = (np.take_along_axis(own, order, 1) for own in (rows[near], scores))
            both = zip(chosen.tolist(), worth.round(4).tolist(), strict=True)
            found += [list(zip(*own, strict=True)) for own in both]
        return found
