"""Ready-made looks: one from each cluster of the space in which pieces go together."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from recommender.engine.complements.matching import Matcher

LOOKS, CLUSTER, SAMPLE = 24, 15, 10_000
USUAL = 0.15  # The weight of a category's being worn with the others, beside a piece's score.


def ready_made(matcher: Matcher, allowed: np.ndarray, pieces: int) -> list[list[int]]:
    """Each look has up to so many pieces. That of the largest cluster is first."""
    rows = np.flatnonzero(allowed & (matcher.category > 0) & matcher.vectors.any(axis=1))
    rows = rows[:: len(rows) // SAMPLE + 1]
    if len(rows) < 2:
        return []
    vectors, category = matcher.vectors[rows], matcher.category[rows]
    for own in np.unique(category):  # Or each cluster would be one category.
        vectors[category == own] -= vectors[category == own].mean(axis=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels = KMeans(np.clip(len(rows) // CLUSTER, 1, LOOKS), random_state=0).fit_predict(
            vectors
        )
    clusters = sorted((rows[labels == own] for own in np.unique(labels)), key=len, reverse=True)
    looks = (_assemble(matcher, cluster, pieces) for cluster in clusters)
    return [look for look in looks if len(look) > 1]


def _assemble(matcher: Matcher, cluster: np.ndarray, pieces: int) -> list[int]:
    """The most typical piece of its commonest category, then whatever best suits those so far."""
    vectors, category = matcher.vectors[cluster], matcher.category[cluster]
    suited, toward = 1.0 * (category == np.bincount(category).argmax()), cluster
    look: list[int] = []
    while len(look) < pieces and suited.any():
        scores = vectors @ matcher.vectors[toward].mean(axis=0) + matcher.appeal[cluster] / 2
        with np.errstate(divide="ignore"):
            look.append(int(cluster[np.argmax(scores + USUAL * np.log(suited))]))
        suited, toward = matcher.suited(look)[category], np.array(look)
    return look
