"""The style space: tags → TF-IDF → PCA → unit vectors, whose dot product is their cosine."""

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

VARIANCE_KEPT = 0.9999  # Rare values hold little variance, and a lower cut makes them all alike.
MOST_COMPONENTS = 200
# Past this many features their covariance matrix costs more than an iterative solver.
COVARIANCE_FEATURES = 1_500
# Components past a chosen count are turned down, not off: they hold the rare values.
MINOR_WEIGHT = 0.5


def place(
    tags: sparse.csr_array, weights: np.ndarray | None = None, components: int | None = None
) -> np.ndarray:
    """A vector for each row of a products × features matrix of ones. Untagged rows get zeros.

    `weights` scales each feature, and 0 drops it. The first `components` count in full.
    """
    tagged, weighted = weigh(tags, weights)
    if not len(tagged):
        return np.zeros((tags.shape[0], 1), np.float32)
    placed = reduce(weighted)
    if components is not None:
        placed[:, components:] *= MINOR_WEIGHT
    vectors = np.zeros((tags.shape[0], placed.shape[1]), np.float32)
    vectors[tagged] = normalize(placed, copy=False)
    return vectors


def weigh(
    tags: sparse.csr_array, weights: np.ndarray | None = None
) -> tuple[np.ndarray, sparse.csr_array]:
    """The rows with a tag that counts, and their weighted TF-IDF at unit length."""
    scaled = sparse.csr_array(tags, dtype=np.float64, copy=True)
    if weights is not None:
        scaled.data *= np.asarray(weights)[scaled.indices]
    scaled.eliminate_zeros()
    tagged = np.flatnonzero(np.diff(scaled.indptr))
    kept = scaled[tagged]
    return tagged, TfidfTransformer().fit_transform(kept) if len(tagged) else kept


def reduce(weighted: sparse.csr_array) -> np.ndarray:
    """Each row's principal components, the largest first."""
    products, features = weighted.shape
    spread = weighted.power(2).mean(axis=0).sum() - np.square(weighted.mean(axis=0)).sum()
    if spread < 1e-12:  # All alike: centring would leave nothing but rounding errors.
        return np.ones((products, 1))
    small = features <= COVARIANCE_FEATURES
    pca = PCA(
        min(MOST_COMPONENTS, products - 1, features),
        svd_solver="covariance_eigh" if small else "arpack",
        random_state=0,
    ).fit(weighted)
    kept = np.searchsorted(np.cumsum(pca.explained_variance_ratio_), VARIANCE_KEPT) + 1
    axes = pca.components_[:kept].T
    return weighted @ axes - pca.mean_ @ axes
