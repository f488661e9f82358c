import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity

from recommender.engine import style
from recommender.engine.neighbours import nearest


def test_similarities_are_the_textbook_pipelines():
    tags = (np.random.default_rng(0).random((200, 30)) < 0.3).astype(float)
    dense = TfidfTransformer().fit_transform(tags).toarray()
    textbook = cosine_similarity(PCA(style.VARIANCE_KEPT).fit_transform(dense))
    vectors = style.place(sparse.csr_array(tags))
    np.testing.assert_allclose(vectors @ vectors.T, textbook, atol=1e-5)


def test_a_shared_rare_tag_counts_for_more_than_a_common_one():
    tags = np.zeros((60, 4))
    tags[:40, 0] = tags[40:, 1] = tags[[0, 1, 2, 3, 40], 2] = 1
    vectors = style.place(sparse.csr_array(tags))
    assert vectors[0] @ vectors[40] > vectors[4] @ vectors[40]
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[4]


@given(st.integers(0, 6), st.integers(0, 5), st.integers(0, 999))
def test_any_small_catalogue_gets_unit_or_zero_vectors(products, features, seed):
    tags = np.random.default_rng(seed).integers(0, 2, (products, features))
    lengths = np.linalg.norm(style.place(sparse.csr_array(tags)), axis=1)
    assert lengths == pytest.approx(tags.any(axis=1).astype(float), abs=1e-5)


@given(st.integers(0, 300), st.integers(1, 40), st.integers(0, 999))
def test_nearest_agrees_with_a_full_stable_sort(size, count, seed):
    random = np.random.default_rng(seed)
    queries, pool = (random.integers(-2, 3, (n, 3)).astype(np.float32) / 2 for n in (5, size))
    expected = np.argsort(-(queries @ pool.T), axis=1, kind="stable")[:, :count]
    assert nearest(queries, pool, count)[0].tolist() == expected.tolist()


def test_no_products_by_products_matrix_is_built():
    tags = sparse.random_array((12_000, 150), density=0.07, rng=0, format="csr").astype(bool)
    tracemalloc.start()
    vectors = style.place(tags)
    nearest(vectors, vectors, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000**2  # Less than one byte a pair.


def test_two_products_with_different_rare_values_are_not_alike():
    tags = np.zeros((600, 32))
    tags[:400, 0] = tags[400:, 1] = tags[range(30), range(2, 32)] = 1
    vectors = style.place(sparse.csr_array(tags))
    assert (vectors[:30] @ vectors[:30].T - np.eye(30)).max() < 0.3


def test_fewer_components_still_tell_rare_values_apart():
    tags = np.zeros((600, 32))
    tags[:400, 0] = tags[400:, 1] = tags[range(30), range(2, 32)] = 1
    vectors = style.place(sparse.csr_array(tags), components=2)
    assert (vectors[:30] @ vectors[:30].T - np.eye(30)).max() < 0.6


def test_fewer_components_bring_a_style_closer_together():
    tags = np.random.default_rng(0).random((200, 30)) < 0.2
    tags[:100, :6], tags[100:, :6] = True, False
    whole, cut = (style.place(sparse.csr_array(tags), components=n)[:100] for n in (None, 1))
    assert (cut @ cut.T).mean() > (whole @ whole.T).mean() + 0.1


def test_the_heavier_attribute_decides_who_is_nearest():
    tags = sparse.csr_array([[1, 0, 1, 0], [1, 0, 0, 1], [0, 1, 1, 0], [0, 1, 0, 1]])
    for weights, expected in (([3, 3, 1, 1], 1), ([1, 1, 3, 3], 2)):
        vectors = style.place(tags, np.array(weights))
        assert np.argsort(-vectors @ vectors[0])[1] == expected


def test_a_weight_of_zero_is_the_same_as_no_such_feature():
    tags = sparse.csr_array(np.random.default_rng(0).random((50, 6)) < 0.3)
    dropped, absent = style.place(tags, np.array([1, 1, 1, 1, 0, 0])), style.place(tags[:, :4])
    np.testing.assert_allclose(dropped @ dropped.T, absent @ absent.T, atol=1e-5)
