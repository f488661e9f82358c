import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize

from recommender.engine import layout

STYLES = np.arange(240) % 6
VECTORS = normalize(np.eye(12)[STYLES] + np.random.default_rng(0).normal(0, 0.1, (240, 12)))


@pytest.fixture(scope="module")
def drawn():
    return layout.flatten(VECTORS)


def test_planted_styles_lie_apart(drawn):
    assert silhouette_score(drawn, STYLES) > 0.6


def test_the_same_products_give_the_same_map(drawn):
    assert (layout.flatten(VECTORS) == drawn).all()


def test_products_outside_the_sample_join_their_style(monkeypatch):
    monkeypatch.setattr(layout, "SAMPLE", 80)
    assert silhouette_score(layout.flatten(VECTORS), STYLES) > 0.6


def test_labels_part_clusters_that_touch():
    vectors = normalize(VECTORS + np.random.default_rng(1).normal(0, 0.3, VECTORS.shape))
    plain, parted = (layout.flatten(vectors, labels=labels) for labels in (None, STYLES))
    assert silhouette_score(parted, STYLES) > silhouette_score(plain, STYLES) + 0.15


def test_only_new_and_edited_products_move(drawn):
    vectors, previous = VECTORS.copy(), drawn.copy()
    vectors[0], previous[1] = vectors[2], np.nan
    positions = layout.flatten(vectors, previous)
    assert (positions[2:] == drawn[2:]).all()
    assert np.linalg.norm(positions[:2] - drawn[[2, 1]], axis=1).max() < 0.25


def test_a_redrawn_map_does_not_flip(drawn, monkeypatch):
    monkeypatch.setattr(layout, "MOST_CHANGED", -1)
    mirrored = drawn * [-1, 1]
    positions = layout.flatten(VECTORS, mirrored)
    assert np.linalg.norm(positions - mirrored, axis=1).mean() < 0.3


def test_a_new_kind_of_product_gets_an_island():
    previous = np.full((240, 2), np.nan)
    previous[STYLES > 0] = layout.flatten(VECTORS[STYLES > 0])
    assert silhouette_score(layout.flatten(VECTORS, previous), STYLES) > 0.6


def test_equal_products_can_each_be_hovered():
    assert pdist(layout.flatten(np.ones((200, 3)))).min() > 0.02


@settings(max_examples=60, deadline=None)
@given(st.integers(0, 8), st.integers(1, 3), st.integers(0, 999))
def test_every_product_with_a_vector_gets_a_spot_of_its_own(products, columns, seed):
    vectors = np.random.default_rng(seed).integers(0, 2, (products, columns))
    previous = layout.flatten(vectors)
    previous[:1] = np.nan
    positions, placed = layout.flatten(vectors, previous), vectors.any(axis=1)
    assert np.isnan(positions[~placed]).all()
    assert (pdist(positions[placed]) > 0).all()
