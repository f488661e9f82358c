import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagging.statistics.consensus import Reliability, decide, fit
from tagging.statistics.votes import Votes
from tests.tagging.statistics.crowds import share_right, shop

either_kind = pytest.mark.parametrize("several", [False, True])


@st.composite
def cases(draw):
    """Votes, and a reliability learned from other votes, taggers and values."""
    several = draw(st.booleans())
    answers = st.frozensets(st.integers(1, 14), max_size=3 if several else 1).map(tuple)
    products = st.sampled_from([2, 30, 31, 10**12])
    ballots = st.dictionaries(st.tuples(products, st.integers(1, 6)), answers)
    earlier, votes = (
        Votes.from_rows([(*key, answer) for key, answer in draw(ballots).items()], several)
        for _ in range(2)
    )
    return votes, fit(earlier, draw(st.dictionaries(products, answers)))


def ask(reliability, answers, several=False):
    rows = [(1, tagger, answer) for tagger, answer in answers.items()]
    return decide(Votes.from_rows(rows, several), reliability)


@given(cases())
def test_an_answer_keeps_what_all_gave_and_adds_nothing_that_none_gave(case):
    votes, reliability = case
    decided = decide(votes, reliability)
    for k, product in enumerate(decided.products):
        said = [set(votes.sets[label]) for label in votes.labels[votes.products == product]]
        assert set.intersection(*said) <= set(decided.answers[k]) <= set.union(*said)
        assert votes.several or set(decided.answers[k]) in said
        assert not (decided.disputed[k] and said.count(said[0]) == len(said))
        assert decided.counts[k] == len(said)
        assert 0 <= decided.confidence[k] <= 1


@given(cases())
def test_a_product_alone_and_from_storage_is_decided_as_in_the_job(case):
    votes, reliability = case
    stored = Reliability.from_json(json.loads(json.dumps(reliability.as_json(), sort_keys=True)))
    together = decide(votes, reliability)
    for k, product in enumerate(together.products):
        own = np.flatnonzero(votes.products == product)[::-1]
        answers = {votes.taggers[i]: votes.sets[votes.labels[i]] for i in own}
        alone = ask(stored, answers, votes.several)
        assert alone.answers == [together.answers[k]]
        assert alone.confidence[0] == pytest.approx(together.confidence[k], abs=1e-12)
        assert alone.disputed[0] == together.disputed[k]
        assert alone.doubtful[0] == together.doubtful[k]


@either_kind
def test_before_anything_is_learned_only_disagreement_is_in_doubt(several):
    rows = [(1, 1, (5,)), (2, 1, ()), (3, 1, (5,)), (3, 2, ())]
    votes = Votes.from_rows(rows, several)
    for reliability in (Reliability(), fit(votes)):
        decided = decide(votes, reliability)
        assert decided.doubtful.tolist() == decided.disputed.tolist() == [False, False, True]


@either_kind
@pytest.mark.parametrize("overlap", [0, 0.1])
def test_good_taggers_are_seldom_asked_again(several, overlap):
    votes, _ = shop(1, [0.95] * 3, overlap=overlap, several=several)
    assert decide(votes, fit(votes)).doubtful.mean() < 0.04


def test_taggers_who_work_on_different_shelves_do_not_look_biased():
    shelves = [(product, product % 3, (1 + product % 3,)) for product in range(900)]
    sample = [(product, (tagger + 1) % 3, answer) for product, tagger, answer in shelves[:30]]
    votes = Votes.from_rows(shelves + sample)
    assert decide(votes, fit(votes)).confidence.min() > 0.9


@either_kind
def test_votes_that_nobody_checked_earn_no_trust(several):
    votes, _ = shop(2, [1.0], several=several)
    assert 0.8 < np.median(decide(votes, fit(votes)).confidence) < 0.95


@pytest.mark.parametrize("values, several", [(5, False), (60, False), (5, True)])
def test_weighting_beats_counting_when_skill_differs(values, several):
    accuracy = [0.97, 0.9, 0.4, 0.4, 0.3]
    votes, truth = shop(3, accuracy, values=values, overlap=1, several=several)
    weighted = share_right(decide(votes, fit(votes)).answers, truth)
    assert weighted > share_right(decide(votes, Reliability()).answers, truth) + 0.04


def test_an_overturned_majority_is_disputed_and_a_careless_vote_doubtful():
    reliability = fit(shop(4, [0.98, 0.98, 0.3, 0.3], overlap=1, each=3)[0])
    decided = ask(reliability, {0: (1,), 2: (2,), 3: (2,)})
    assert (decided.answers, decided.disputed[0]) == ([(1,)], True)
    assert ask(reliability, {2: (2,)}).doubtful[0]
    assert not ask(reliability, {0: (2,)}).doubtful[0]


@either_kind
@pytest.mark.parametrize("careful", [0, 1])
def test_known_answers_tell_which_of_two_taggers_to_trust(several, careful):
    accuracy = [0.98 if tagger == careful else 0.5 for tagger in (0, 1)]
    votes, truth = shop(5, accuracy, products=200, overlap=1, several=several)
    reliability = fit(votes, dict(enumerate(truth[:50])))
    assert share_right(decide(votes, reliability).answers, truth) > 0.9


def test_each_of_several_values_is_decided_on_its_own():
    decided = ask(Reliability(), {1: (1, 2), 2: (2, 3), 3: (1, 3, 4)}, several=True)
    assert (decided.answers, decided.disputed[0]) == ([(1, 2, 3)], False)


def test_hundreds_of_values_and_taggers_are_stored_small():
    votes, _ = shop(6, [0.7] * 200, products=6000, values=300, overlap=1)
    assert len(json.dumps(fit(votes).as_json())) < 60_000


def test_two_values_are_refused_where_the_attribute_takes_one():
    with pytest.raises(ValueError, match="takes one value"):
        ask(Reliability(), {1: (1, 2)})
