"""A member's taste in words, and her place on the style map."""

from typing import Any

import numpy as np

from catalog.taxonomy.index import Taxonomy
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


def on_the_map(seeds: list[int]) -> dict[str, Any] | None:
    """SVG paths, 100 units square, for a sample of the shop and for her seeds."""
    files = stages.newest()
    for name in jobs.MAPS.values():
        stage = stages.load(name, files.get(name))
        placed = np.flatnonzero(stage["labels"] >= 0) if stage else np.zeros(0, np.int64)
        if stage and len(hers := np.intersect1d(placed, seeds)):
            points = stage["positions"]
            low, span = points[placed].min(axis=0), np.ptp(points[placed], axis=0).max() or 1
            backdrop = placed[:: max(len(placed) // BACKDROP, 1)]
            shown = {"shop": points[backdrop], "seeds": points[hers]}
            return {name: _dots(4 + 92 * (own - low) / span) for name, own in shown.items()}
    return None


def _dots(points: np.ndarray) -> str:
    return "".join(f"M{x:.0f} {y:.0f}h0" for x, y in points.tolist())
