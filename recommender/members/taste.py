"""A member's taste in words, and her place on the style map."""

from functools import lru_cache
from typing import Any

import numpy as np

from catalog.taxonomy.index import Taxonomy
from recommender.engine.history import History
from recommender.space import jobs, stages
from recommender.space.snapshot import Snapshot
from recommender.space.wording import word_for

WORDS = 5
CLEARLY = 1.5  # Standard deviations more often than chance would have it.
BACKDROP = 400


def stands_out(
    space: Snapshot, products: list[int], others: list[int], taxonomy: Taxonomy
) -> list[str]:
    """Tags that these products have more often than the shop's, and than her `others`."""
    tags, usual = space.catalogue.tags, space.feature_shares
    if not products or not len(usual):
        return []
    count = np.asarray(tags[products].sum(axis=0))
    elsewhere = np.asarray(tags[others].sum(axis=0)) / len(others) if others else 0
    surprise = (count - len(products) * usual) / np.sqrt(len(products) * usual * (1 - usual) + 0.1)
    telling = (
        (count >= min(len(products), 2))
        & (count / len(products) > elsewhere)
        & (surprise > CLEARLY)
    )
    ranked = [at for at in np.argsort(-surprise).tolist() if telling[at]]
    return list(dict.fromkeys(word_for(int(space.features[at]), taxonomy) for at in ranked))[:WORDS]


def in_words(space: Snapshot, history: History, taxonomy: Taxonomy) -> tuple[list[str], list[str]]:
    """What she leans to, and what she avoids."""
    seeds, disliked = [pk for pk, _ in history.seeds], sorted(history.disliked)
    return stands_out(space, seeds, disliked, taxonomy), stands_out(
        space, disliked, seeds, taxonomy
    )


def on_the_map(seeds: list[int]) -> dict[str, Any] | None:
    """SVG paths, 100 units square, for a sample of the shop and for her seeds."""
    files = stages.newest()
    for name in jobs.MAPS.values():
        if drawn := _drawn(name, files.get(name)):
            points, backdrop = drawn
            hers = points[sorted(pk for pk in seeds if pk < len(points))]
            if len(hers := hers[~np.isnan(hers[:, 0])]):
                return {"shop": backdrop, "seeds": _dots(hers)}
    return None


@lru_cache(len(jobs.MAPS))
def _drawn(name: str, file: str | None) -> tuple[np.ndarray, str] | None:
    """Each product's point, or NaN, and the path of a sample of them."""
    stage = stages.load(name, file)
    if not stage or not len(placed := stage["positions"][stage["labels"] >= 0]):
        return None
    points = 4 + 92 * (stage["positions"] - placed.min(axis=0)) / (
        np.ptp(placed, axis=0).max() or 1
    )
    return points, _dots(points[stage["labels"] >= 0][:: max(len(placed) // BACKDROP, 1)])


def _dots(points: np.ndarray) -> str:
    return "".join(f"M{x:.0f} {y:.0f}h0" for x, y in points.tolist())
