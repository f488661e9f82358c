"""The classifier's mathematics."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge

from tagging.statistics import guessing
from tagging.statistics.guessing import Cue, Guesser, View, likeness


@given(st.integers(0, 1000), st.integers(5, 20), st.integers(1, 25), st.booleans())
def test_leave_one_out_scores_are_those_of_a_refit(seed, count, width, as_sparse):
    random = np.random.default_rng(seed)
    features, targets = random.normal(size=(count, width)), random.integers(0, 2, (count, 3)) * 1.0
    _, held_out = guessing.ridge(sparse.csr_array(features) if as_sparse else features, targets)
    refit = Ridge(guessing.RIDGE).fit(features[1:], targets[1:])
    assert held_out[0] == pytest.approx(
        refit.predict(features[:1])[0] - targets[1:].mean(0), abs=1e-6
    )


def planted(several, signal):
    random = np.random.default_rng(1)
    points = random.normal(size=(3000, 6)).astype(np.float32)
    noisy = signal * points[:, :4] + random.gumbel(size=(3000, 4))
    truth = noisy > 1.5 if several else noisy == noisy.max(axis=1, keepdims=True)
    has = random.random(3000) < 0.8
    return Guesser([likeness(points, has)], [], np.arange(800), truth[:800], several), truth, has


@pytest.mark.parametrize("several", [False, True])
def test_confidence_is_calibrated_with_a_view_and_without(several):
    guesser, truth, has = planted(several, 4)
    chosen, confidence = guesser.best(guesser.chances(np.arange(800, 3000)))
    right, has = (chosen == truth[800:]).all(axis=1), has[800:]
    assert right[has].mean() > right[~has].mean() + 0.25
    for among in (has, ~has, confidence > 0.7):
        assert confidence[among].mean() == pytest.approx(right[among].mean(), abs=0.08)
    measured = (guesser.best(guesser.held_out())[0] == guesser.truth).all(axis=1).mean()
    assert measured == pytest.approx(right.mean(), abs=0.05)


def test_products_that_lack_a_cue_are_calibrated_without_it():
    random = np.random.default_rng(0)
    truth = np.eye(4, dtype=bool)[random.choice(4, 2000, p=[0.7, 0.1, 0.1, 0.1])]
    has = np.arange(2000) < 1500
    # Like a model that has seen many shops, it knows already which value is common.
    scores = (2 * random.normal(2 * truth) + np.log([7, 1, 1, 1])) * has[:, None]
    guesser = Guesser(
        [], [Cue(scores.__getitem__, 1, 1, has)], np.arange(1000), truth[:1000], False
    )
    assert guesser.chances(np.array([1900]))[0, 0] == pytest.approx(0.7, abs=0.04)


def test_noise_is_measured_as_noise():
    guesser, *_ = planted(False, 0)
    chosen, confidence = guesser.best(guesser.held_out())
    assert (chosen == guesser.truth).all(axis=1).mean() < 0.3
    assert confidence.max() < 0.5


def test_products_unlike_the_answered_ones_are_not_typical():
    kinds = np.arange(400) % 2
    view = View(np.eye(2, dtype=np.float32)[kinds], np.ones(400, bool))
    answered = np.arange(0, 300, 2)
    rest = np.setdiff1d(np.arange(400), answered)
    typical = guessing.typicality([view], answered, rest)
    assert typical[kinds[rest] == 0].min() == 1
    assert typical[kinds[rest] == 1].max() < 0.1
