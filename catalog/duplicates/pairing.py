"""Choosing which of very many things are worth comparing, without trying every pair."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Pair = tuple[int, int]
CROWD = 4  # What more products than this share is a placeholder or boilerplate.
TREES, LEAF, NEAREST = 6, 256, 3


def sharing(keyed: Iterable[tuple[int, Hashable]], most: int) -> set[Pair]:
    """The pairs with one key, unless more than `most` have it."""
    groups = defaultdict(list)
    for row, key in keyed:
        groups[key].append(row)
    few = (sorted(rows) for rows in groups.values() if 1 < len(rows) <= most)
    return {pair for rows in few for pair in combinations(rows, 2)}


def uncrowded(pairs: dict[Pair, str]) -> dict[Pair, str]:
    """Less the pairs that link up into a crowd."""
    if not pairs:
        return pairs
    ends = np.array(list(pairs))
    links = sparse.coo_array((np.ones(len(ends)), tuple(ends.T)), (ends.max() + 1,) * 2)
    groups = connected_components(links, directed=False)[1]
    sizes = np.bincount(groups)[groups]
    return {pair: why for pair, why in pairs.items() if sizes[pair[0]] <= CROWD}


def close(points: np.ndarray, least: float) -> set[Pair]:
    """Each row with its few nearest whose dot product is at least this, in random trees' leaves."""
    random, found = np.random.default_rng(0), defaultdict[int, dict[int, float]](dict)
    for _ in range(TREES if len(points) > LEAF else 1):
        for rows in _leaves(points, random):
            alike = points[rows] @ points[rows].T
            np.fill_diagonal(alike, -np.inf)
            for at in np.flatnonzero(alike.max(axis=1, initial=-np.inf) >= least).tolist():
                best = np.argsort(-alike[at])[: CROWD + 1]
                best = best[alike[at, best] >= least]
                found[int(rows[at])] |= zip(
                    rows[best].tolist(), alike[at, best].tolist(), strict=True
                )
    return {
        (min(row, other), max(row, other))
        for row, near in found.items()
        for other in sorted(near, key=near.__getitem__)[-NEAREST:]
    }


def _leaves(points: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Each level halves every group along one direction, so a tree reads the points only once."""
    depth = int(np.ceil(np.log2(max(len(points) / LEAF, 1))))
    groups = [np.arange(len(points))]
    for along in random.standard_normal((depth, points.shape[1]), np.float32) @ points.T:
        groups = [
            half for rows in groups for half in np.array_split(rows[along[rows].argsort()], 2)
        ]
    return iter(groups)
