"""The text space: titles, brands, compositions and descriptions → unit vectors."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

COLUMNS = 128

Texts = Sequence[str]


def terms(
    titles: Texts, brands: Texts, compositions: Texts, descriptions: Texts
) -> tuple[sparse.csr_array, list[str]]:
    """Each product's unigram and bigram TF-IDF, and the term that each column stands for."""
    texts = [" ".join(row) for row in zip(titles, brands, compositions, descriptions, strict=True)]
    reader = TfidfVectorizer(
        stop_words="english", token_pattern=r"\b[^\W\d_]{2,}\b", ngram_range=(1, 2)
    )
    try:
        return sparse.csr_array(reader.fit_transform(texts)), list(reader.get_feature_names_out())
    except ValueError:  # No product has a word.
        return sparse.csr_array((len(texts), 0)), []


def place(titles: Texts, brands: Texts, compositions: Texts, descriptions: Texts) -> np.ndarray:
    """A unit vector for each product, or zeros for one without a word."""
    weights, vocabulary = terms(titles, brands, compositions, descriptions)
    if not vocabulary:
        return np.zeros((len(titles), 1), np.float32)
    weights = weights.astype(np.float32)
    left, sizes, _ = randomized_svd(weights, min(COLUMNS, *weights.shape), n_iter=1, random_state=0)
    return normalize(left * sizes * (np.diff(weights.indptr) > 0)[:, None])
