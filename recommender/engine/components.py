"""How many components the style space should stress, by how well products cluster in them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.preprocessing import normalize

from recommender.engine import style

COUNTS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96)
CLUSTER_COUNTS = (4, 8, 16)
SAMPLE = 1_000
SHUFFLES = 2
ENOUGH_VARIANCE = 0.5


@dataclass(frozen=True)
class Point:
    components: int
    silhouette: float
    shuffled: float  # The silhouette that the same tags reach by chance.
    gap: float
    variance: float  # The share held by this many components.


def curve(tags: sparse.csr_array, weights: np.ndarray | None = None) -> list[Point]:
    """A point for each candidate count, rising. Empty where products do not differ."""
    random = np.random.default_rng(0)
    tagged = style.weigh(tags, weights)[0]
    if len(tagged) < 2:
        return []
    sample = tags[np.sort(random.permutation(tagged)[:SAMPLE])]
    real = _reduce(sample, weights)
    spread = np.cumsum(real.var(axis=0))
    if spread[-1] < 1e-12:
        return []
    chance = [_reduce(_shuffle(sample, random), weights) for _ in range(SHUFFLES)]
    points = []
    for count in sorted({min(count, real.shape[1]) for count in COUNTS}):
        found = _silhouette(real[:, :count])
        expected = float(np.mean([_silhouette(shuffled[:, :count]) for shuffled in chance]))
        held = float(spread[count - 1] / spread[-1])
        points.append(Point(count, found, expected, found - expected, held))
    return points


def lower_bound(curve: list[Point]) -> int:
    """The count at which products cluster best, beyond what chance gives."""
    return max(curve, key=lambda point: point.gap).components if curve else 1


def choose(curve: list[Point]) -> int:
    """The lower bound, raised until it holds enough variance to tell neighbours apart too."""
    enough = [point.components for point in curve if point.variance >= ENOUGH_VARIANCE]
    return max(lower_bound(curve), min(enough, default=curve[-1].components)) if curve else 1


def _reduce(tags: sparse.csr_array, weights: np.ndarray | None) -> np.ndarray:
    return style.reduce(style.weigh(tags, weights)[1])


def _shuffle(tags: sparse.csr_array, random: np.random.Generator) -> sparse.csr_array:
    """Every value as common as before, but unrelated to the others."""
    columns = sparse.csc_array(tags)
    rows = [random.choice(tags.shape[0], size, replace=False) for size in np.diff(columns.indptr)]
    return sparse.csc_array(
        (columns.data, np.concatenate(rows), columns.indptr), tags.shape
    ).tocsr()


def _silhouette(placed: np.ndarray) -> float:
    """The best over a few numbers of Ward clusters."""
    if len(placed) < 3:
        return 0.0
    # Rounded, or the noise between equal products would be split into clusters.
    distances = pairwise_distances(normalize(placed)).round(5)
    merges = linkage(squareform(distances, checks=False), "ward")
    cuts = [fcluster(merges, count, "maxclust") for count in CLUSTER_COUNTS]
    scores = [
        silhouette_score(distances, labels, metric="precomputed")
        for labels in cuts
        if 1 < labels.max() < len(placed)
    ]
    return float(max(scores, default=0))
