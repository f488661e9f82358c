import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from recommender.engine import components


def planted(styles):
    """Five values that go with each style, and noise."""
    chances = np.repeat(np.eye(styles), 5, axis=1)[np.arange(320) % styles] * 0.8 + 0.05
    return sparse.csr_array(np.random.default_rng(0).random(chances.shape) < chances)


def test_the_gap_peaks_near_the_number_of_planted_styles():
    curve = components.curve(planted(8))
    assert 6 <= components.lower_bound(curve) <= 8
    assert components.choose(curve) >= components.lower_bound(curve)


def test_unrelated_tags_have_no_gap():
    curve = components.curve(sparse.csr_array(np.random.default_rng(0).random((320, 30)) < 0.2))
    assert max(abs(point.gap) for point in curve) < 0.06


def test_the_choice_rises_until_it_holds_enough_variance():
    points = [(2, 0.3, 0.2), (4, 0.2, 0.6), (8, 0.1, 0.9)]
    assert components.choose([components.Point(n, 0, 0, *rest) for n, *rest in points]) == 4


def test_equal_products_have_no_curve():
    assert components.curve(sparse.csr_array(np.ones((20, 3)))) == []


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 6), st.integers(0, 4), st.integers(0, 999))
def test_any_small_catalogue_gets_a_choice(products, features, seed):
    random = np.random.default_rng(seed)
    tags = sparse.csr_array(random.integers(0, 2, (products, features)))
    curve = components.curve(tags, random.integers(0, 3, features))
    assert components.choose(curve) >= 1
    assert np.isfinite([point.gap for point in curve]).all()
