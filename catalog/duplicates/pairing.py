"""Choosing which of very many things are worth comparing, without trying every pair."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Pair = tuple[int, int]
CROWD = 4  # What more products than this share is a placeholder or boilerplate.
TREES, LEAF = 8, 256
FEW = 1_000  # So few neighbours can all be checked.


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


def close(points: np.ndarray, least: float) -> np.ndarray:
    """Each row's few nearest in the leaves of random trees, best first, or -1 below `least`."""
    random, count = np.random.default_rng(0), min(CROWD, len(points))
    others = np.empty((len(points), TREES * count), np.int64)
    scores = np.empty(others.shape, np.float32)
    for tree in range(TREES if count else 0):
        places = slice(tree * count, (tree + 1) * count)
        for rows in _leaves(points, random):
            own = points[rows]
            alike = own @ own.T
            np.fill_diagonal(alike, -np.inf)
            best = np.argpartition(-alike, count - 1, axis=1)[:, :count]
            others[rows, places] = rows[best]
            scores[rows, places] = np.take_along_axis(alike, best, axis=1)
    order = others.argsort(axis=1)
    others, scores = np.take_along_axis(others, order, 1), np.take_along_axis(scores, order, 1)
    scores[np.diff(others, prepend=-1) == 0] = -np.inf  # Another tree found it too.
    others[scores < least] = -1
    return np.take_along_axis(others, np.argsort(-scores, axis=1, kind="stable")[:, :count], axis=1)


def confirmed(near: np.ndarray, check: Callable[[list[Pair]], list[Pair]]) -> list[Pair]:
    """Checks rows that are each other's nearest, then the other neighbours of any that passes.

    Lookalikes multiply faster than products do, but this keeps the checks in step with products.
    """

    def around(rows: Iterable[int]) -> set[Pair]:
        return {(min(a, b), max(a, b)) for a in rows for b in near[a].tolist() if b >= 0}

    nearest = near[:, :1].ravel().tolist()
    waiting = {(a, b) for a, b in enumerate(nearest) if a < b and nearest[b] == a}
    if (near >= 0).sum() <= FEW:
        waiting = around(range(len(near)))
    found, tried = [], set(waiting)
    while waiting:
        found += (passed := check(sorted(waiting)))
        waiting = around(row for pair in passed for row in pair) - tried
        tried |= waiting
    return found


def _leaves(points: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Each level halves every group along one direction, so a tree reads the points only once."""
    depth = int(np.ceil(np.log2(max(len(points) / LEAF, 1))))
    groups = [np.arange(len(points))]
    for along in random.standard_normal((depth, points.shape[1]), np.float32) @ points.T:
        groups = [
            half for rows in groups for half in np.array_split(rows[along[rows].argsort()], 2)
        ]
    return iter(groups)
