"""How alike products are: by their words at first, then their tags, then who liked them.

Photos count when they are asked for, or are all that a product has.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import scipy

from recommender.engine.neighbours import STRIP_CELLS, best
from recommender.engine.ranking.inputs import Catalogue

BEHAVIOUR_SHARE, FANS_FOR_HALF = 0.6, 20
DROPPED = -9.0

# Given an anchor and its similarities to the pool, gives their scores. DROPPED leaves one out.
Adjust = Callable[[int, np.ndarray], np.ndarray]


class Similarity:
    """`pool` lists the rows that may be returned, in the order that settles ties."""

    def __init__(
        self,
        catalogue: Catalogue,
        photos: np.ndarray,
        pool: np.ndarray,
        together: scipy.sparse.csr_array,
        fans: np.ndarray,
    ) -> None:
        self.catalogue, self.pool, self.together = catalogue, pool, together
        # Each tag halves what is left to the words.
        self._by_tags = (1 - 0.5 ** np.diff(catalogue.tags.indptr)).astype(np.float32)
        self._by_tags[~catalogue.worded] = 1
        self._by_tags[~catalogue.tagged] = 0
        self._by_behaviour = BEHAVIOUR_SHARE * fans / (fans + FANS_FOR_HALF)
        self.photos, self.pictured = photos, np.asarray(photos.any(axis=1))
        self._only_pictured = self.pictured & ~catalogue.tagged & ~catalogue.worded

    def nearest(
        self,
        anchors: Sequence[int],
        count: int,
        allowed: np.ndarray,
        by: str = "auto",
        adjust: Adjust | None = None,
    ) -> list[list[tuple[int, float]]]:
        found: list[list[tuple[int, float]]] = []
        if not len(self.pool):
            return [[] for _ in anchors]
        step = max(STRIP_CELLS // len(self.catalogue) // 4, 1)
        for start in range(0, len(anchors), step):
            strip = np.asarray(anchors[start : start + step])
            scores = self._scores(strip, by)[self.pool]
            if adjust:
                scores = np.column_stack(
                    [adjust(*pair) for pair in zip(strip.tolist(), scores.T, strict=True)]
                )
            scores[~allowed[self.pool]] = DROPPED
            if by == "photo":
                scores[~self.pictured[self.pool]] = DROPPED
                scores[:, ~self.pictured[strip]] = DROPPED
            rows, values = best(scores, min(count + 1, len(self.pool)))
            for anchor, near, own in zip(
                strip.tolist(), self.pool[rows].tolist(), values.tolist(), strict=True
            ):
                pairs = zip(near, own, strict=True)
                found.append(
                    [(row, s) for row, s in pairs if row != anchor and s > DROPPED][:count]
                )
        return found

    def _scores(self, anchors: np.ndarray, by: str) -> np.ndarray:
        """Products × anchors."""
        spaces = {"photo": self.photos, "tags": self.catalogue.style, "text": self.catalogue.text}
        if by != "auto":
            return spaces[by] @ spaces[by][anchors].T
        own = self._by_tags[anchors]
        share = np.minimum(self._by_tags[:, None], own)
        scores = self._scores(anchors, "text")
        # Words count for less where they stand in for tags that the other product lacks.
        scores *= (1 - share) * (1 - (own - share) / 2)
        scores += share * self._scores(anchors, "tags")
        if (bare := self._only_pictured[anchors]).any():
            scores[:, bare] = self._scores(anchors[bare], "photo")
        linked = self.together[anchors]
        if linked.nnz:
            strongest = linked.max(axis=1).toarray().ravel()
            weight = (self._by_behaviour[anchors] * (strongest > 0)).astype(np.float32)
            scale = scipy.sparse.diags_array(weight / np.where(strongest > 0, strongest, 1))
            scores *= 1 - weight
            scores += (scale @ linked).T.toarray()
        return scores
