"""Grows the cluster tree: k-means leaves joined by Ward's rule, or the last tree mended."""

from collections.abc import Sequence

import numpy as np
import scipy

from recommender.engine.neighbours import nearest

LEAVES = 256
SAMPLE = 10_000
ROUNDS = 8
SAME = 1e-5  # The squared distance within which two products are equal.

LANDMARKS = 16
MOVED = 0.15  # A change in similarity to a landmark that marks a product as edited.
MOST_CHANGED_SHARE = 0.25
MOST_CHANGED = 5_000
JUDGED_COUNTS = (4, 8, 16, 32)
TOLERANCE = 0.93  # A mended tree stays while it explains this share of what a new one would.

# leaves: each product's leaf, or -1.  merges: two nodes a row, making node `leaf count + row`.
# heights: of each merge, rising.  ids and bearings: what the next build needs to mend this tree.
Tree = dict[str, np.ndarray]
Ids = Sequence[int] | Sequence[str] | np.ndarray


def tree(vectors: np.ndarray, ids: Ids | None = None, previous: Tree | None = None) -> Tree:
    """The hierarchy of the rows. With `ids` and the `previous` tree, few changes move few rows."""
    names = np.arange(len(vectors)) if ids is None else np.asarray(ids)
    placed = np.flatnonzero(vectors.any(axis=1))
    points = vectors[placed].astype(np.float32, copy=False)
    grown = _grow(points)
    if previous is not None and len(points):
        mended = _mend(points, names[placed], previous)
        if mended and _explained(points, mended) >= TOLERANCE * _explained(points, grown):
            grown = mended
    leaves = np.full(len(vectors), -1, np.int32)
    leaves[placed] = grown["leaves"]
    bearings = np.zeros((len(vectors), LANDMARKS), np.float16)
    bearings[placed] = _bearings(points, tops(grown, LANDMARKS)[grown["leaves"]])[0]
    return grown | {"leaves": leaves, "ids": names, "bearings": bearings}


def tops(tree: Tree, count: int) -> np.ndarray:
    """Each leaf's cluster among `count`, numbered in the order of the nodes that head them."""
    merges = tree["merges"]
    size = len(merges) + 1
    heads = np.arange(2 * size - 1)
    for step in reversed(range(size - max(count, 1))):
        heads[merges[step]] = heads[size + step]
    return np.unique(heads[:size], return_inverse=True)[1]


def means(points: np.ndarray, labels: np.ndarray, count: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the number of the points with each label."""
    sizes = np.bincount(labels, minlength=count)
    entries = (np.ones(len(labels), points.dtype), (labels, np.arange(len(labels))))
    sums = scipy.sparse.csr_array(entries, shape=(len(sizes), len(labels))) @ points
    return (sums / np.maximum(sizes, 1)[:, None]).astype(points.dtype), sizes


def _grow(points: np.ndarray) -> Tree:
    if not len(points):
        return _tree(np.zeros(0, int), [], [])
    random = np.random.default_rng(0)
    sample = points[random.permutation(len(points))[:SAMPLE]]
    centres = _scatter(sample, random)
    for _ in range(ROUNDS):
        centres, sizes = means(sample, _closest(sample, centres))
        centres = centres[sizes > 0]
    leaves = np.unique(_closest(points, centres), return_inverse=True)[1]
    _split(points, leaves)
    return _tree(leaves, *_ward(*means(points, leaves)))


def _scatter(points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """k-means++ seeds, and no more than there are different points."""
    squares = np.square(points).sum(axis=1)
    chosen, gaps = [0], np.full(len(points), np.inf)
    while len(chosen) < LEAVES:
        gaps = np.minimum(gaps, squares + squares[chosen[-1]] - 2 * (points @ points[chosen[-1]]))
        gaps[gaps < SAME] = 0
        if not gaps.any():
            break
        chosen.append(int(random.choice(len(points), p=gaps / gaps.sum())))
    return points[chosen]


def _closest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    halves = np.square(centres).sum(axis=1) / 2
    strips = np.array_split(points, len(points) // SAMPLE + 1)
    return np.concatenate([(strip @ centres.T - halves).argmax(axis=1) for strip in strips])


def _split(points: np.ndarray, leaves: np.ndarray) -> list[tuple[int, int]]:
    """Halves the widest leaves, in place, until there are enough. Returns each pair of halves."""
    firsts = np.unique(leaves, return_index=True)[1]
    gaps = np.square(points - points[firsts[leaves]]).sum(axis=1)
    halves = []
    for new in range(len(firsts), LEAVES):
        far = gaps.argmax()
        if gaps[far] < SAME:
            break
        halves.append((int(leaves[far]), new))
        rows = np.flatnonzero(leaves == leaves[far])
        to_far = np.square(points[rows] - points[far]).sum(axis=1)
        leaves[rows[to_far < gaps[rows]]] = new
        gaps[rows] = np.minimum(gaps[rows], to_far)
    return halves


def _ward(centres: np.ndarray, sizes: np.ndarray) -> tuple[list[tuple[int, int]], list[float]]:
    """Ward's merges and heights. SciPy's cannot start from groups of different sizes."""
    centres, sizes, count = centres.astype(float), sizes.astype(float), len(centres)
    nodes, gone = list(range(count)), np.zeros(count, bool)

    def costs_from(row: int) -> np.ndarray:
        costs = np.square(centres - centres[row]).sum(axis=1) / (1 / sizes + 1 / sizes[row])
        costs[gone] = costs[row] = np.inf
        return costs

    costs = np.array([costs_from(row) for row in range(count)])
    merges, heights = [], []
    for node in range(count, 2 * count - 1):
        a, b = divmod(int(costs.argmin()), count)
        merges.append((nodes[a], nodes[b]))
        heights.append(float(2 * costs[a, b]) ** 0.5)
        centres[a] = np.average(centres[[a, b]], axis=0, weights=sizes[[a, b]])
        sizes[a] += sizes[b]
        nodes[a], gone[b] = node, True
        costs[b] = costs[:, b] = np.inf
        costs[a] = costs[:, a] = costs_from(a)
    return merges, heights


def _mend(points: np.ndarray, ids: np.ndarray, previous: Tree) -> Tree | None:
    """The previous tree, with each new or edited product beside its nearest unchanged one."""
    had = np.flatnonzero(previous["leaves"] >= 0)
    if not len(had):
        return None
    _, known, before = np.intersect1d(ids, previous["ids"][had], return_indices=True)
    old = previous["leaves"][had[before]]
    # Coordinates change between builds; similarities to the same groups of products do not.
    bearings, present = _bearings(points[known], tops(previous, LANDMARKS)[old])
    shifts = np.abs(bearings - previous["bearings"][had[before]])[:, present]
    steady = shifts.max(axis=1, initial=0) < MOVED
    kept = known[steady]
    changed = np.setdiff1d(np.arange(len(points)), kept)
    if len(changed) > min(MOST_CHANGED_SHARE * len(points), MOST_CHANGED):
        return None
    leaves = np.empty(len(points), int)
    survivors, leaves[kept] = np.unique(old[steady], return_inverse=True)
    leaves[changed] = leaves[kept[nearest(points[changed], points[kept], 1)[0][:, 0]]]
    halves = _split(points, leaves)
    return _tree(leaves, *_replay(previous, survivors, halves))


def _replay(
    previous: Tree, survivors: np.ndarray, halves: list[tuple[int, int]]
) -> tuple[list[tuple[int, int]], list[float]]:
    """Joins the newly split leaves, then repeats the old merges that still have both sides."""
    size = len(survivors) + len(halves)
    heads, merges, heights = list(range(size)), [], []
    for old, new in reversed(halves):
        merges.append((heads[old], heads[new]))
        heights.append(float(min(previous["heights"], default=1)))
        heads[old] = size + len(merges) - 1
    nodes = dict(zip(survivors.tolist(), heads, strict=False))
    for step, pair in enumerate(previous["merges"].tolist()):
        sides = [nodes[side] for side in pair if side in nodes]
        if len(sides) == 2:
            merges.append((sides[0], sides[1]))
            heights.append(previous["heights"][step])
            sides = [size + len(merges) - 1]
        if sides:
            nodes[len(previous["merges"]) + 1 + step] = sides[0]
    return merges, heights


def _bearings(points: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each point's similarity to each landmark group, and which groups have members."""
    centres, sizes = means(points, groups, LANDMARKS)
    return points @ centres.T, sizes > 0


def _explained(points: np.ndarray, tree: Tree) -> float:
    """The variance between clusters, summed over the counts that people look at."""
    mean, total = points.mean(axis=0), 0.0
    for count in JUDGED_COUNTS:
        centres, sizes = means(points, tops(tree, count)[tree["leaves"]])
        total += sizes @ np.square(centres - mean).sum(axis=1)
    return total


def _tree(leaves: np.ndarray, merges: list[tuple[int, int]], heights: list[float]) -> Tree:
    return {
        "leaves": leaves,
        "merges": np.array(merges, np.int32).reshape(-1, 2),
        "heights": np.maximum.accumulate(np.array(heights, float)),
    }
