import numpy as np
import pytest

from recommender.engine import surrogates, trials

WEIGHTS = np.array([2.0, -1.0, 1.5])


def people(random, shift):
    """Skewed metrics, and an outcome whose noise grows with one of them."""
    loyalty = random.normal(size=len(shift))
    table = random.gamma(2, size=(len(shift), 3)) + loyalty[:, None]
    table[:, 0] += shift
    outcome = table @ WEIGHTS + 3 * loyalty + random.normal(0, 3 + np.abs(table[:, 0]))
    return dict(zip(("a", "b", "c", "loyalty"), [*table.T, loyalty], strict=True)), outcome


def simulate(random, shift, history=300, bypass=0):
    arms = np.arange(1_000) % 2
    index = surrogates.learn(*people(random, np.zeros(history)))
    columns, outcome = people(random, shift * arms)
    return trials.long_term("AB", arms, index, columns, outcome + bypass * arms)["effects"][0]


@pytest.mark.parametrize("shift", [0, 1])
def test_the_interval_covers_the_truth_and_a_sound_index_seldom_fails(shift):
    random = np.random.default_rng(0)
    effects = [simulate(random, shift) for _ in range(1_000)]
    covered = sum(e["expected"]["low"] <= 2 * shift <= e["expected"]["high"] for e in effects)
    assert 930 <= covered <= 970
    assert sum(e["test"]["verdict"] == trials.FAILED for e in effects) <= 70


@pytest.mark.parametrize(
    ("shift", "bypass", "verdict"), [(2, 0, "passed"), (2, -8, "failed"), (0, 0, "unclear")]
)
def test_only_a_clear_effect_that_was_foretold_passes(shift, bypass, verdict):
    assert simulate(np.random.default_rng(1), shift, 3_000, bypass)["test"]["verdict"] == verdict


def test_units_and_offsets_change_nothing():
    columns, outcome = people(np.random.default_rng(2), np.zeros(200))
    moved, arm = columns | {"a": columns["a"] * 1e9, "b": columns["b"] + 1e7}, np.arange(200) < 90
    one, other = (surrogates.learn(c, outcome).effect(c, arm, ~arm) for c in (columns, moved))
    assert one == pytest.approx(other)


def test_a_split_is_uneven_only_beyond_chance():
    assert not trials.split("AB", np.repeat([0, 1], [520, 480]))["uneven"]
    assert trials.split("AB", np.repeat([0, 1], [570, 430]))["uneven"]
