"""How well each product has done with members."""

import numpy as np

from recommender.engine.history import Kind

WEIGHTS = {Kind.WISHLISTED: 1, Kind.LIKED: 1, Kind.LOVED: 2, Kind.PURCHASED: 3, Kind.DISLIKED: -2}


def popularity(products: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The products with events, and their weighted feedback and purchases scaled to 0..1.

    The scale is logarithmic, or one best-seller would flatten all the rest.
    """
    weights = np.zeros(max(Kind) + 1)
    weights[list(WEIGHTS)] = list(WEIGHTS.values())
    ids, rows = np.unique(products, return_inverse=True)
    totals = np.log1p(np.bincount(rows, weights[kinds], len(ids)).clip(0))
    return ids, (totals / (totals.max(initial=0) or 1)).astype(np.float32)
