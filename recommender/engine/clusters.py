"""Reads clusters off the tree: their members, drawing, keywords, samples and lasting numbers."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count as numbers_from

import numpy as np
import scipy

from recommender.engine.hierarchy import Ids, Tree, means, tops

MOST_SUGGESTED = 20
USEFUL_COUNT = 8


@dataclass(frozen=True)
class Dendrogram:
    order: np.ndarray  # The cluster that stands at x = 0, 1, 2... and y = 0.
    segments: np.ndarray  # x0, y0, x1, y1 for each line.


def cut(tree: Tree, count: int) -> np.ndarray:
    """Each product's cluster, 0 being the largest, or -1 for one without a vector."""
    leaves = tree["leaves"]
    groups = tops(tree, count)[leaves[leaves >= 0]]
    labels = np.full(len(leaves), -1)
    labels[leaves >= 0] = np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]
    return labels


def suggest_count(tree: Tree, least: int = 2) -> int:
    """The count below which the next merge would join much less similar products."""
    heights = np.append(tree["heights"][::-1], 0) + 1e-9
    most = min(MOST_SUGGESTED, len(heights), int(np.sqrt((tree["leaves"] >= 0).sum())) + 1)
    counts = np.arange(max(min(least, most // 2), 2), most + 1)
    if not len(counts):
        return 1
    # The top merges are far apart in any data, so a small count needs a larger step to win.
    steps = np.log(heights[counts - 2] / heights[counts - 1]) * np.minimum(counts, USEFUL_COUNT)
    return int(counts[steps.argmax()])


def dendrogram(tree: Tree, count: int, labels: np.ndarray | None = None) -> Dendrogram:
    """The top of the tree. Pass `labels` if the cut's clusters have been renumbered."""
    labels = cut(tree, count) if labels is None else labels
    merges, placed = tree["merges"], tree["leaves"] >= 0
    size = len(merges) + 1
    of_leaf = np.empty(size, int)
    of_leaf[tree["leaves"][placed]] = labels[placed]
    order: list[int] = []
    segments: list[tuple[float, float, float, float]] = []

    def draw(node: int) -> tuple[float, float]:
        if node < max(2 * size - max(count, 1), size):
            while node >= size:
                node = merges[node - size, 0]
            order.append(of_leaf[node])
            return len(order) - 1, 0
        (left, left_y), (right, right_y) = (draw(side) for side in merges[node - size])
        y = tree["heights"][node - size]
        segments.extend([(left, left_y, left, y), (left, y, right, y), (right, y, right, right_y)])
        return (left + right) / 2, y

    if placed.any():
        draw(2 * size - 2)
    return Dendrogram(np.array(order, int), np.array(segments, float).reshape(-1, 4))


def keywords(
    features: scipy.sparse.csr_array, labels: np.ndarray, top: int
) -> dict[int, list[int]]:
    """Each cluster's most distinctive columns, best first: common in it and rare outside it."""
    present = scipy.sparse.csr_array(features != 0)
    everywhere = np.bincount(present[labels >= 0].indices, minlength=present.shape[1])
    total, found = (labels >= 0).sum(), {}
    for label, rows in _members(labels).items():
        columns, holders = np.unique(present[rows].indices, return_counts=True)
        inside = holders / len(rows)
        outside = (everywhere[columns] - holders) / max(total - len(rows), 1)
        # The offset stops a rare value from winning only because no other cluster has it.
        scores = inside * np.log((inside + 0.05) / (outside + 0.05))
        best = np.argsort(-scores, kind="stable")[:top]
        found[label] = columns[best[scores[best] > 0]].tolist()
    return found


def typical(vectors: np.ndarray, labels: np.ndarray, top: int) -> dict[int, list[int]]:
    """Each cluster's rows nearest its centre, with twins of an earlier one left until last."""
    centres = means(vectors, labels + 1)[0][1:]
    found = {}
    for label, rows in _members(labels).items():
        closeness = (vectors[rows] @ centres[label]).round(5)
        order = np.argsort(-closeness, kind="stable")
        twins = np.diff(closeness[order], prepend=np.inf) == 0
        found[label] = rows[order[np.argsort(twins, kind="stable")[:top]]].tolist()
    return found


def carry_over(
    old_ids: Ids, old_labels: np.ndarray, new_ids: Ids, new_labels: np.ndarray
) -> np.ndarray:
    """`new_labels`, renumbered after the old clusters. A new one takes no old one's number."""
    before = dict(zip(np.asarray(old_ids).tolist(), old_labels.tolist(), strict=True))
    was = np.array([before.get(name, -1) for name in np.asarray(new_ids).tolist()], int)
    both = (was >= 0) & (new_labels >= 0)
    pairs, shared = np.unique(np.column_stack([was, new_labels])[both], axis=0, return_counts=True)
    old_sizes, new_sizes = np.bincount(was[both]), np.bincount(new_labels[both])
    numbers: dict[int, int] = {}
    for at in np.argsort(-shared, kind="stable"):
        old, new = pairs[at].tolist()
        same = 2 * shared[at] >= min(old_sizes[old], new_sizes[new])
        if same and new not in numbers and old not in numbers.values():
            numbers[new] = old
    taken = set(before.values())
    free = (number for number in numbers_from() if number not in taken)
    labels = np.full(len(new_labels), -1)
    for label, rows in _members(new_labels).items():
        labels[rows] = numbers[label] if label in numbers else next(free)
    return labels


def _members(labels: np.ndarray) -> dict[int, np.ndarray]:
    return {int(n): np.flatnonzero(labels == n) for n in np.unique(labels[labels >= 0])}
