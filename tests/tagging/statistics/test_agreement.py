from collections import Counter
from itertools import permutations
from unittest.mock import patch

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from statsmodels.stats import inter_rater

from tagging.statistics import agreement
from tagging.statistics.agreement import Agreement, measure
from tagging.statistics.votes import Votes
from tests.tagging.statistics.crowds import shop

one_value = st.sampled_from([(), (7,), (40,), (900,)])
any_values = st.frozensets(st.sampled_from([3, 8, 20, 51])).map(lambda s: tuple(sorted(s)))


def tables(answers, taggers=4):
    return st.lists(st.lists(answers, min_size=taggers, max_size=taggers), min_size=1, max_size=12)


def cast(table, several=False):
    """A row a product and a column a tagger, with None for no vote. Ids are ten times positions."""
    rows = [
        (10 * product, 10 * tagger, answer)
        for product, row in enumerate(table)
        for tagger, answer in enumerate(row)
        if answer is not None
    ]
    return Votes.from_rows(rows[::-1], several)


def numbered(table):
    return np.array([[np.nan if a is None else sum(a) for a in row] for row in table])


@given(tables(st.none() | one_value), st.booleans())
def test_alpha_matches_the_krippendorff_package(table, several):
    found = measure(cast(table, several))
    assume(found.alpha is not None)
    expected = krippendorff.alpha(numbered(table).T, level_of_measurement="nominal")
    assert found.alpha == approx(expected, abs=1e-9)
    assert found.alpha_low <= found.alpha <= found.alpha_high <= 1


@patch("tagging.statistics.alpha.BLOCK", 3)
@given(table=tables(st.none() | any_values))
def test_alpha_on_sets_matches_the_package_given_jaccards_distance(table):
    votes = cast(table, several=True)
    assume(measure(votes).alpha is not None)
    sets = [set(answer) for answer in votes.sets]
    apart = np.array([[len(a ^ b) / max(len(a | b), 1) for b in sets] for a in sets])
    counts = np.array([[row.count(answer) for answer in votes.sets] for row in table])
    expected = krippendorff.alpha(value_counts=counts, level_of_measurement=lambda *_, **__: apart)
    assert measure(votes).alpha == approx(expected, abs=1e-6)


@given(tables(one_value))
def test_fleiss_kappa_matches_statsmodels(table):
    kappa = measure(cast(table)).fleiss_kappa
    assume(kappa is not None)
    counts, _ = inter_rater.aggregate_raters(numbered(table))
    assert kappa == approx(inter_rater.fleiss_kappa(counts), abs=1e-9)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(tables(one_value, taggers=2))
def test_cohens_kappa_matches_statsmodels(table):
    kappa = agreement.pairwise([cast(table)])[0, 10].kappa
    assume(kappa is not None)
    counts, _ = inter_rater.to_table(numbered(table))
    assert kappa == approx(inter_rater.cohens_kappa(counts, return_results=False), abs=1e-9)


@given(tables(st.none() | any_values))
def test_confusions_match_a_count_by_hand(table):
    expected = Counter()
    for row in table:
        answers = {frozenset(answer) for answer in row if answer is not None}
        expected.update(
            {
                (min(x, y), max(x, y))
                for a, b in permutations(answers, 2)
                for x in a - b or [0]
                for y in b - a or [0]
            }
        )
    found = agreement.confusions(cast(table, several=True), top=99)
    assert {(each.first, each.second): each.products for each in found} == expected


def test_confusions_come_worst_first_with_a_dozen_examples():
    votes = cast([[(1,), ()]] + [[(2,), (1,), (1,)]] * 20)
    assert agreement.confusions(votes, top=1) == [(1, 2, 20, list(range(10, 130, 10)))]


@pytest.mark.parametrize("table", [[], [[(1,), None], [None, (2,)]]])
def test_without_overlap_nothing_is_defined(table):
    votes = cast(table)
    assert measure(votes) == Agreement(0, 0)
    assert agreement.by_value(votes) == agreement.by_tagger(votes) == {}
    assert agreement.pairwise([votes]) == {}
    assert agreement.confusions(votes) == []


def test_one_answer_throughout_leaves_alpha_and_kappa_undefined():
    votes = cast([[(1,), (1,)]] * 3)
    assert measure(votes) == Agreement(3, 6, agreement=1)
    assert agreement.pairwise([votes]) == {(0, 10): (3, 1, None)}


def test_a_handful_of_agreeing_products_leaves_a_wide_interval():
    found = measure(cast([[(1,), (1,)], [(2,), (2,)]] * 3))
    assert found.alpha == found.alpha_high == 1
    assert found.alpha_low < 0.5


def test_the_interval_covers_the_true_alpha_about_19_times_in_20():
    true = measure(shop(0, [0.85] * 3, products=10_000, overlap=1)[0]).alpha
    samples = [measure(shop(seed, [0.85] * 3, products=30, overlap=1)[0]) for seed in range(200)]
    assert 0.9 < np.mean([each.alpha_low <= true <= each.alpha_high for each in samples]) < 0.99


def test_a_rare_value_cannot_hide_behind_a_high_average():
    votes = cast([[(), ()]] * 48 + [[(5,), ()]] * 2 + [[(5,), (5,)], [(5,), None]])
    assert measure(votes).agreement > 0.95
    assert agreement.by_value(votes)[5] == (4, 0.5)


def test_each_tagger_is_compared_with_the_others():
    votes = cast([[(1,), (1,), (2,)], [(1,), None, (1,)], [None, (1,), None]])
    assert agreement.by_tagger(votes) == {0: (2, 3), 10: (1, 2), 20: (1, 3)}


def test_pooling_attributes_does_not_turn_chance_into_agreement():
    at_random = [cast([[(a,), (b,)] for a in pair for b in pair]) for pair in [(1, 2), (3, 4)]]
    assert agreement.pairwise(at_random) == {(0, 10): (8, 0.5, 0)}
