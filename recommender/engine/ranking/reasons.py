"""Why a product is on her list: the best statement about it that the data bears out."""

from __future__ import annotations

from enum import IntEnum

import numpy as np
import scipy

from recommender.engine.ranking.behaviour import Behaviour
from recommender.engine.ranking.inputs import Catalogue
from recommender.engine.ranking.likeness import cosines
from recommender.engine.ranking.profiles import Profiles
from recommender.engine.ranking.strategies import SEED_WEIGHTS, Strategy


class Reason(IntEnum):
    VARIETY = 0  # Nothing below holds.
    SIMILAR_TAGS = 1  # Near the seed in style, and they share a tag or category.
    SIMILAR_TEXT = 2
    SAME_MEMBERS = 3  # Members who viewed, saved or had the seed did so with this too.
    SEVERAL_SEEDS = 4  # The same, for two or more of her seeds; the strongest is named.
    POPULAR = 5
    TRENDING = 6
    NEW = 7
    VIEWED = 8  # It is itself a seed: she looked at it, or it matches her board.


BY_CONTENT = (Reason.VIEWED, Reason.SIMILAR_TAGS, Reason.SIMILAR_TEXT)
BY_DEMAND = (Reason.NEW, Reason.TRENDING, Reason.POPULAR)
# A strategy names only the evidence that it uses, in this order.
TOLD = {
    Strategy.TASTE_GRAPH: (*BY_CONTENT, *BY_DEMAND),
    Strategy.CO_OCCURRENCE: (Reason.SAME_MEMBERS, *BY_DEMAND),
    Strategy.RANDOM_WALK: (Reason.SEVERAL_SEEDS, Reason.SAME_MEMBERS, *BY_DEMAND),
    Strategy.POPULAR: (Reason.TRENDING, Reason.POPULAR, Reason.NEW),
    Strategy.BLEND: (*BY_CONTENT, Reason.SEVERAL_SEEDS, Reason.SAME_MEMBERS, *BY_DEMAND),
}
SIMILAR, SIMILAR_IN_A_BLEND = 0.2, 0.5
POPULAR_SHARE = 0.25
TREND = 1.5


class Explainer:
    def __init__(self, catalogue: Catalogue, behaviour: Behaviour, new: np.ndarray) -> None:
        self.catalogue, self.behaviour = catalogue, behaviour
        popularity, wanted = behaviour.popularity, behaviour.popularity > 0
        bar = np.quantile(popularity, 1 - POPULAR_SHARE) if len(popularity) else 0
        lately, usually = behaviour.counts[:, 1], behaviour.counts[:, 3]
        rising = lately * usually.sum() > TREND * usually * lately.sum()
        self.facts = {
            Reason.NEW: new,
            Reason.POPULAR: wanted & (popularity >= bar) & (behaviour.fans >= 1),
            Reason.TRENDING: wanted & rising & (lately >= 3) & (behaviour.fans >= 3),
        }

    def explain(
        self, profiles: Profiles, rows: np.ndarray, kept: np.ndarray, strategy: Strategy
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Members × rows: the reason, the seed (or -1), and her reaction to it (or 0)."""
        reasons = np.where(kept, Reason.NEW, Reason.VARIETY).astype(np.int8)
        slots = np.full(rows.shape, -1)
        for reason in TOLD[strategy]:
            unexplained = (reasons == Reason.VARIETY) & (rows >= 0)
            if reason in self.facts:
                reasons[unexplained & self.facts[reason][rows]] = reason
            elif unexplained.any():
                evidence = self._evidence(reason, profiles, rows, strategy)
                evidence = evidence * SEED_WEIGHTS[profiles.reactions][:, :, None]
                needed = 2 if reason == Reason.SEVERAL_SEEDS else 1
                holds = unexplained & ((evidence > 0).sum(axis=1) >= needed)
                reasons[holds], slots[holds] = reason, evidence.argmax(axis=1)[holds]
        each, named = np.arange(len(rows))[:, None], slots >= 0
        seeds = np.where(named, profiles.seeds[each, slots], -1)
        return reasons, seeds, profiles.reactions[each, slots] * named

    def _evidence(
        self, reason: Reason, profiles: Profiles, rows: np.ndarray, strategy: Strategy
    ) -> np.ndarray:
        """Members × seeds × rows, above 0 where the reason holds."""
        seeds, picks = np.broadcast_arrays(profiles.seeds[:, :, None], rows[:, None])
        if reason == Reason.VIEWED:
            return seeds == picks
        if reason in (Reason.SAME_MEMBERS, Reason.SEVERAL_SEEDS):
            name = "together" if strategy == Strategy.CO_OCCURRENCE else "walk"
            return _look_up(self.behaviour.tables[name], seeds, picks)
        by_tags = reason == Reason.SIMILAR_TAGS
        catalogue = self.catalogue
        alike = cosines(catalogue.style if by_tags else catalogue.text, profiles.seeds, rows)
        holds = alike > (SIMILAR_IN_A_BLEND if strategy == Strategy.BLEND else SIMILAR)
        if by_tags and holds.any():
            # After centring, two products can be near for the tags that both lack.
            shared = catalogue.tags[seeds[holds]].multiply(catalogue.tags[picks[holds]])
            holds[holds.copy()] = np.asarray(shared.sum(axis=1)).ravel() > 0
        return (alike * holds).round(4)  # So that equal seeds tie in every batch size.


def _look_up(table: scipy.sparse.csr_array, seeds: np.ndarray, picks: np.ndarray) -> np.ndarray:
    values, real = np.zeros(seeds.shape, np.float32), (seeds >= 0) & (picks >= 0)
    if real.any():
        values[real] = table[seeds[real], picks[real]]
    return values
