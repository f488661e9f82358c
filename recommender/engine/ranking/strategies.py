"""The hand-weighted strategies. Each scores members × products, on a scale like log-odds."""

from enum import StrEnum

import numpy as np

from recommender.engine.history import PINNED, Kind
from recommender.engine.ranking.behaviour import Behaviour
from recommender.engine.ranking.inputs import Catalogue
from recommender.engine.ranking.likeness import to_all
from recommender.engine.ranking.profiles import Profiles


class Strategy(StrEnum):
    TASTE_GRAPH = "taste-graph"
    CO_OCCURRENCE = "co-occurrence"
    RANDOM_WALK = "random-walk"
    POPULAR = "popular"
    BLEND = "blend"


TRUST: dict[int, float] = {
    Kind.VIEWED: 0.5,
    Kind.WISHLISTED: 0.9,
    Kind.LIKED: 0.9,
    Kind.LOVED: 1.0,
    Kind.PURCHASED: 1.0,
    PINNED: 0.9,
}
SEED_WEIGHTS = np.array([TRUST.get(kind, 0) for kind in range(PINNED + 1)], np.float32)
SEED_FADE = 0.985  # For each later seed that she has.
BOUGHT_DISTANCE = 0.15  # She hardly wants the piece that she owns over again.
ADVENTURE_DISTANCE = 0.5
DISLIKE_PUSH = 0.6
FAME = 0.15
SHARPNESS = 8


def taste_graph(
    catalogue: Catalogue, behaviour: Behaviour, profiles: Profiles, adventure: float
) -> np.ndarray:
    """Closeness to her best seed, which peaks further from it the more adventurous she is."""
    anchors = np.hstack([profiles.seeds, profiles.dislikes])
    rows = np.unique(anchors[anchors >= 0])
    alike = to_all(catalogue, rows).clip(0)
    closest = alike.max(axis=1, initial=0, where=np.arange(len(catalogue)) != rows[:, None])
    best = np.zeros(profiles.barred.shape, np.float32)
    for slot, (seeds, kinds) in enumerate(zip(profiles.seeds.T, profiles.reactions.T, strict=True)):
        has = np.flatnonzero(seeds >= 0)
        at = np.searchsorted(rows, seeds[has])
        distance = ADVENTURE_DISTANCE * adventure + BOUGHT_DISTANCE * (kinds[has] == Kind.PURCHASED)
        peak = np.where(kinds[has] == PINNED, 1, closest[at])  # A match is itself on offer.
        near, ideal = alike[at], (peak * (1 - distance)).astype(np.float32)
        near -= 1.5 * np.maximum(near - ideal[:, None], 0)
        near *= SEED_WEIGHTS[kinds[has], None] * SEED_FADE**slot
        best[has] = np.maximum(best[has], near)
    worst = np.zeros_like(best)
    for dislikes in profiles.dislikes.T:
        has = np.flatnonzero(dislikes >= 0)
        worst[has] = np.maximum(worst[has], alike[np.searchsorted(rows, dislikes[has])])
    return SHARPNESS * (best - DISLIKE_PUSH * worst**2 + FAME * behaviour.fame)


def co_occurrence(behaviour: Behaviour, profiles: Profiles) -> np.ndarray:
    profile = profiles.lasting + profiles.recent
    return _or_popular((profile @ behaviour.tables["together"]).toarray(), behaviour)


def random_walk(behaviour: Behaviour, profiles: Profiles) -> np.ndarray:
    """Exact visit rates of walks from product to member to product, from all she has liked.

    Roots are summed and then squared, so two seeds' visits outweigh as many from one.
    """
    visits = (profiles.lasting + profiles.recent).sqrt() @ behaviour.walk_roots
    return _or_popular(visits.power(2).toarray(), behaviour)


def popular(behaviour: Behaviour, profiles: Profiles) -> np.ndarray:
    return np.tile(np.log(behaviour.popularity + 0.1), (profiles.size, 1))


def _or_popular(scores: np.ndarray, behaviour: Behaviour) -> np.ndarray:
    """Popularity orders whatever her links do not reach."""
    peaks = scores.max(axis=1, keepdims=True).clip(1e-12)
    return np.log(scores / peaks + 0.002 * (behaviour.fame + 0.1))
