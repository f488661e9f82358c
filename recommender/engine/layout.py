"""The 2-D map: t-SNE on a sample, the rest beside their neighbours, steady between builds."""

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree
from sklearn.manifold import TSNE

from recommender.engine.neighbours import nearest

SAMPLE = 1_500
ITERATIONS = 500
PERPLEXITY = 30
NEIGHBOURS = 10
CLUSTER_PULL = 0.45
# Lengths are on a map that runs from about -1 to 1.
NEAR = 0.1
FAR = 0.25
ROOM = 0.4  # The radius of the disc that all products would fill if they were equal.
MOST_CHANGED = 0.2
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def flatten(
    vectors: np.ndarray,
    previous: np.ndarray | None = None,
    labels: np.ndarray | None = None,
) -> np.ndarray:
    """A position for each row, or NaN for a zero vector.

    Rows keep their `previous` positions (NaN for a new row) while those still fit. After a large
    change the map is drawn again and turned to match them. Given the rows'
    cluster `labels`, it leaves more space between the clusters.
    """
    positions = np.full((len(vectors), 2), np.nan, np.float32)
    placed = np.flatnonzero(vectors.any(axis=1))
    if len(placed):
        points = vectors[placed].astype(np.float32, copy=False)
        if labels is not None:
            own = labels[placed, None] == np.unique(labels[placed])
            points = np.hstack([points, np.float32(CLUSTER_PULL) * own])
        before = positions[placed] if previous is None else previous[placed]
        mended = _mend(points, before)
        positions[placed] = _draw(points, before) if mended is None else mended
    return positions


def _draw(points: np.ndarray, before: np.ndarray) -> np.ndarray:
    random = np.random.default_rng(0)
    # Equal rows have equal projections, which are far cheaper to sort than the rows.
    keys = np.einsum("ij,j->i", points.round(4), random.normal(size=points.shape[1]))
    _, firsts, groups, sizes = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    # Larger groups of twins are likelier to be drawn, and need the room.
    order = np.argsort(random.exponential(size=len(sizes)) / sizes)
    order = np.append(order[:SAMPLE][np.argsort(firsts[order[:SAMPLE]])], order[SAMPLE:])
    sample, rest = order[:SAMPLE], order[SAMPLE:]
    step = ROOM / np.sqrt(max(len(points), 100))
    centres = np.empty((len(sizes), 2))
    drawn = _embed(points[firsts[sample]], before[firsts[sample]])
    centres[sample] = _part(drawn, step * np.sqrt(sizes[sample]))
    centres[rest] = _beside(points[firsts[rest]], points[firsts[sample]], centres[sample], step)
    turns = np.empty(len(points))
    turns[np.argsort(groups, kind="stable")] = np.arange(len(points))
    turns -= (np.cumsum(sizes) - sizes)[groups]
    sunflower = step * np.sqrt(turns) * np.exp(1j * GOLDEN_ANGLE * turns)
    return _turn(centres[groups] + np.column_stack([sunflower.real, sunflower.imag]), before)


def _embed(points: np.ndarray, before: np.ndarray) -> np.ndarray:
    if len(points) == 1:
        return np.zeros((1, 2))
    centred = np.pad(points - points.mean(axis=0), ((0, 0), (0, 1)))
    flat = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    known = np.isfinite(before[:, 0])
    if known.mean() > 0.5 and len(points) > NEIGHBOURS:
        flat[known] = before[known]
        flat[~known] = _beside(points[~known], points[known], before[known], 0)
    flat += np.random.default_rng(0).normal(0, 1e-3, flat.shape)
    if len(points) > NEIGHBOURS:
        flat = TSNE(
            perplexity=min(PERPLEXITY, len(points) / 4),
            init=flat / flat.std() * 1e-4,
            max_iter=ITERATIONS,
            angle=0.7,
            random_state=0,
        ).fit_transform(points)
    flat = flat.astype(float) - flat.mean(axis=0)
    return flat / np.abs(flat).max()


def _part(centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Pushes overlapping discs apart, the smaller one giving way."""
    for _ in range(30):
        pairs = KDTree(centres).query_pairs(2 * radii.max(), output_type="ndarray")
        a, b = np.vstack([pairs, pairs[:, ::-1]]).T
        away = centres[a] - centres[b]
        distances = np.maximum(np.hypot(*away.T), 1e-9)
        overlaps = np.maximum(radii[a] + radii[b] - distances, 0)
        shares = radii[b] ** 2 / (radii[a] ** 2 + radii[b] ** 2)
        for axis in (0, 1):
            pushes = away[:, axis] / distances * overlaps * shares
            centres[:, axis] += np.bincount(a, pushes, len(centres)) / 2
    return centres


def _beside(points: np.ndarray, pool: np.ndarray, spots: np.ndarray, step: float) -> np.ndarray:
    """Among each point's neighbours in the pool, though never between two islands of them."""
    rows, similarities = nearest(points, pool, NEIGHBOURS // 2)
    around = spots[rows]
    near = np.linalg.norm(around - around[:, :1], axis=2) < NEAR
    pull = near * np.exp(10 * (similarities - similarities[:, :1]))
    middle = (around * pull[:, :, None]).sum(axis=1) / pull.sum(axis=1, keepdims=True)
    # Seeded by the pool too, or a twin added in each build would land on the last one.
    random = np.random.default_rng(len(pool))
    return middle + random.normal(0, 2 * step, middle.shape)


def _mend(points: np.ndarray, before: np.ndarray) -> np.ndarray | None:
    """The old map with new and edited products put in, or None if that would not be true."""
    new = np.isnan(before[:, 0])
    if new.mean() > MOST_CHANGED:
        return None
    if len(points) == 1:
        return before
    pool = np.random.default_rng(0).permutation(len(points))[: 2 * SAMPLE]
    count = min(NEIGHBOURS, len(points) // NEIGHBOURS + 1)
    found = pool[nearest(points, points[pool], count + 1)[0]]
    far = max(FAR, 3 / np.sqrt(len(points)))  # On a sparse map even neighbours are far apart.
    others = found != np.arange(len(points))[:, None]
    near = np.linalg.norm(before[found] - before[:, None], axis=2) < far
    loose = ~(near & others).any(axis=1)
    # New products that resemble only each other are a new kind, and need an island.
    strangers = new & (new[found].mean(axis=1) > 0.7)
    if loose.mean() > MOST_CHANGED or strangers.sum() >= max(NEIGHBOURS, len(points) / 200):
        return None
    steady = np.flatnonzero(~loose)
    anchors = steady if loose.sum() < SAMPLE else pool[~loose[pool]]
    positions, step = before.copy(), ROOM / np.sqrt(max(len(points), 100))
    positions[loose] = _beside(points[loose], points[anchors], before[anchors], step)
    return positions


def _turn(positions: np.ndarray, before: np.ndarray) -> np.ndarray:
    known = np.isfinite(before[:, 0])
    if known.sum() < 2:
        return positions
    old = before[known] - before[known].mean(axis=0)
    return positions @ orthogonal_procrustes(positions[known], old)[0]
