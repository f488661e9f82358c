"""Sets of pieces that go together, and the pairs and triplets in them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from recommender.engine.neighbours import nearest

LATEST = 6  # Of a long wish list or order. Taste moves on, and pairs grow as the square.


def as_sets(sets: Sequence[Sequence[int]], size: int) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, sets)])
    columns = np.fromiter(chain.from_iterable(sets), np.int64)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(sets), size))


def grouped(keys: np.ndarray, products: np.ndarray) -> list[list[int]]:
    """The last few different products of each key that has several."""
    groups: dict[int, dict[int, None]] = {}
    for key, product in zip(keys.tolist(), products.tolist(), strict=True):
        groups.setdefault(key, {})[product] = None
    return [list(own)[-LATEST:] for own in groups.values() if len(own) > 1]


def by_category(sets: sparse.csr_array, category: np.ndarray) -> sparse.csr_array:
    """Sets × categories, of ones. The unknown category is left out."""
    rows = np.flatnonzero(category)
    shape = len(category), category.max() + 1
    return (
        (sets @ sparse.csr_array((np.ones(len(rows)), (rows, category[rows])), shape)) > 0
    ) * 1.0


def pairs(sets: sparse.csr_array, category: np.ndarray) -> np.ndarray:
    """Anchor and partner, both ways round, where their categories are known and differ."""
    found = np.column_stack((sets.T @ sets).nonzero())
    ours, theirs = category[found].T
    return found[(ours != theirs) & (ours > 0) & (theirs > 0)]


def rivals(
    partners: np.ndarray, category: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """For each partner, other products of its category, or itself if there is none."""
    order = np.argsort(category, kind="stable")
    sizes = np.bincount(category)
    last = np.cumsum(sizes)[category[partners, None]]
    first = last - sizes[category[partners, None]]
    steps = random.integers(1, np.maximum(last - first, 2), (len(partners), count))
    return order[first + (np.argsort(order)[partners, None] - first + steps) % (last - first)]


def triplets(
    sets: sparse.csr_array, category: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Up to `count` of anchor, partner, and another of the partner's category."""
    found = random.permutation(pairs(sets[random.permutation(sets.shape[0])[:count]], category))
    found = np.hstack([found[:count], rivals(found[:count, 1], category, 1, random)])
    return found[found[:, 1] != found[:, 2]]


def neighbours(closeness: np.ndarray, category: np.ndarray, wanted: np.ndarray) -> sparse.csr_array:
    """For each wanted (anchor, category), a set of the anchor and its nearest piece there."""
    sets: set[tuple[int, int]] = set()
    wanted = wanted[closeness[wanted[:, 0]].any(axis=1)]
    for own in np.unique(wanted[:, 1]):
        anchors, pool = wanted[wanted[:, 1] == own, 0], np.flatnonzero(category == own)
        near = pool[nearest(closeness[anchors], closeness[pool], 1)[0][:, 0]]
        sets.update(zip(anchors.tolist(), near.tolist(), strict=True))
    return as_sets(sorted(sets), len(category))
