import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from recommender.engine import clusters, hierarchy


def planted(products, styles, noise=0.1):
    truth = np.arange(products) % styles
    scatter = np.random.default_rng(0).normal(0, noise, (products, 20))
    return normalize(np.eye(20)[truth] + scatter).astype(np.float32), truth


@pytest.mark.parametrize("styles", [2, 5, 12])
def test_planted_styles_are_counted_and_found(styles):
    vectors, truth = planted(600, styles)
    tree = hierarchy.tree(vectors)
    assert clusters.suggest_count(tree) == styles
    assert adjusted_rand_score(truth, clusters.cut(tree, styles)) == 1


def test_a_small_tree_is_scipys_ward():
    vectors = planted(80, 4, noise=0.4)[0]
    expected = linkage(vectors, "ward")[:, 2]
    np.testing.assert_allclose(hierarchy.tree(vectors)["heights"], expected, rtol=1e-4)


@settings(max_examples=60, deadline=None)
@given(st.integers(0, 30), st.integers(1, 12), st.integers(0, 999))
def test_a_cut_has_the_count_asked_for_where_products_differ_enough(products, count, seed):
    random = np.random.default_rng(seed)
    vectors = random.integers(0, 2, (products, 3)).astype(np.float32)
    tree = hierarchy.tree(vectors[1:], np.arange(1, products), hierarchy.tree(vectors))
    vectors = vectors[1:]
    labels, placed = clusters.cut(tree, count), vectors.any(axis=1)
    expected = list(range(min(count, len(np.unique(vectors[placed], axis=0)))))
    assert np.unique(labels[placed]).tolist() == expected
    assert (labels[~placed] == -1).all()
    assert sorted(clusters.dendrogram(tree, count).order) == expected
    assert list(clusters.typical(vectors, labels, 2)) == expected
    assert list(clusters.keywords(sparse.csr_array(vectors), labels, 2)) == expected
    assert clusters.suggest_count(tree) >= 1


def test_clusters_survive_a_few_changes_and_new_coordinates(tmp_path):
    vectors = planted(620, 6, noise=0.35)[0]
    np.savez(tmp_path / "tree.npz", **hierarchy.tree(vectors[:600]))
    old = dict(np.load(tmp_path / "tree.npz"))
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(20, 20)))[0]
    new = hierarchy.tree(vectors[10:] @ turn, np.arange(10, 620), old)
    for count in (4, 9, 30):
        assert (
            adjusted_rand_score(clusters.cut(old, count)[10:], clusters.cut(new, count)[:590])
            > 0.97
        )
    assert clusters.cut(new, 200).max() == 199


def test_an_edited_product_changes_cluster():
    vectors = planted(300, 5)[0]
    old = hierarchy.tree(vectors)
    vectors[0] = vectors[1]
    labels = clusters.cut(hierarchy.tree(vectors, previous=old), 5)
    assert labels[0] == labels[1] != labels[5]


def test_a_new_kind_of_product_gets_a_cluster():
    vectors, truth = planted(600, 6)
    ids = np.flatnonzero(truth < 5)
    tree = hierarchy.tree(vectors, previous=hierarchy.tree(vectors[ids], ids))
    assert adjusted_rand_score(truth, clusters.cut(tree, 6)) == 1


def test_the_dendrogram_joins_the_closest_clusters_lowest():
    tree = hierarchy.tree(np.array([[1, 0], [0, 1], [0.8, 0.6]]))
    drawing = clusters.dendrogram(tree, 3, labels=np.array([7, 8, 9]))
    bars = drawing.segments[drawing.segments[:, 0] != drawing.segments[:, 2]]
    lowest = bars[bars[:, 1].argmin()]
    assert len(drawing.segments) == 6
    assert set(drawing.order[lowest[[0, 2]].astype(int)]) == {7, 9}


def test_keywords_are_neither_universal_nor_one_offs():
    features = np.zeros((40, 4))
    features[:, 0] = features[:18, 1] = features[0, 2] = features[20:, 3] = 1
    assert clusters.keywords(sparse.csr_array(features), np.arange(40) // 20, 1) == {0: [1], 1: [3]}


def test_typical_products_are_central_and_not_twins():
    vectors = np.array([[0, 1], [0.8, 0.6], [0.8, 0.6], [1, 0], [0, 0]])
    assert clusters.typical(vectors, np.array([0, 0, 0, 0, -1]), 2) == {0: [1, 3]}


def test_clusters_keep_their_numbers_and_a_new_one_takes_a_free_number():
    old, new = np.array([4, 4, 4, 0, 0, 1]), np.array([1, 1, 0, 0, 0, 2, -1])
    assert clusters.carry_over([*"abcdef"], old, [*"abcdexy"], new).tolist() == [
        4,
        4,
        0,
        0,
        0,
        2,
        -1,
    ]


def test_the_first_clusters_keep_their_own_numbers():
    assert clusters.carry_over([], np.zeros(0, int), [5, 6], np.array([1, 0])).tolist() == [1, 0]


def test_reading_clusters_does_not_load_scikit_learn():
    check = "import sys, recommender.engine.clusters; assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=Path(__file__).parents[3])
