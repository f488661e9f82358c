import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from recommender.engine import boxing
from recommender.engine.boxing import Option, Order
from recommender.engine.complements import features, learning, looks, mining, network
from recommender.engine.complements.matching import Matcher

SIZE, MOODS = 241, 4
ROWS = np.arange(SIZE)
CATEGORY, MOOD = np.where(ROWS, 1 + ROWS % 3, 0), ROWS // 3 % MOODS
NOBODY = np.zeros((0, 3), int)


def pictured(luck):
    """Each category shows a mood in its own way, so that likeness says nothing across them."""
    looks = luck.normal(size=(4, MOODS, 12))[CATEGORY, MOOD] + luck.normal(0, 0.3, (SIZE, 12))
    blank = np.zeros((SIZE, 2), np.float32)
    photos = network.unit(looks).astype(np.float32), blank, blank
    return features.Pieces(photos, (ROWS[:0], ROWS[:0]), CATEGORY, blank, blank)


def outfits(luck, count, among):
    return [
        [luck.choice(ROWS[among & (mood == MOOD) & (own == CATEGORY)]) for own in (1, 2, 3)]
        for mood in luck.integers(0, MOODS, count)
    ]


def lessons(sets, said=NOBODY):
    return network.Lessons(mining.as_sets(sets, SIZE), np.ones(len(sets)), said)


def learned(pieces, taught):
    weights, report = learning.learn(pieces, features.closeness(pieces), taught)
    return *learning.embed(pieces, weights), report


def same_mood(vectors, anchors):
    pool = ROWS[CATEGORY == 2]
    return (MOOD[pool[(vectors[anchors] @ vectors[pool].T).argmax(axis=1)]] == MOOD[anchors]).mean()


def test_planted_moods_are_found_for_pieces_that_have_only_a_photo():
    luck = np.random.default_rng(0)
    vectors, guessed, report = learned(pictured(luck), lessons(outfits(luck, 200, ROWS < 180)))
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert same_mood(vectors, ROWS[(ROWS >= 180) & (CATEGORY == 1)]) > 0.9
    assert (guessed == CATEGORY)[180:].mean() > 0.9
    ours, closeness, _ = (method["accuracy"] for method in report["methods"])
    assert ours > 0.8
    assert closeness == pytest.approx(0.5)
    for side in ("partners", "others"):
        assert sum(row[side] for row in report["distances"]) == report["pairs"]


def test_the_report_does_not_flatter_random_outfits_that_come_in_copies():
    luck = np.random.default_rng(1)
    sets = [[luck.choice(ROWS[own == CATEGORY]) for own in (1, 2, 3)] for _ in range(200)]
    *_, report = learned(pictured(luck), lessons(sets * 2))
    assert report["methods"][0]["accuracy"] == pytest.approx(0.5, abs=0.1)


def test_comparisons_alone_teach_it():
    luck = np.random.default_rng(2)
    said = np.array(outfits(luck, 300, ROWS > 0))
    said[:, 2] = mining.rivals(said[:, 1], CATEGORY, 1, luck)[:, 0]
    said = said[MOOD[said[:, 2]] != MOOD[said[:, 1]]]
    vectors, _, report = learned(pictured(luck), lessons([], said))
    assert same_mood(vectors, ROWS[CATEGORY == 1]) > 0.9
    assert report["agreed"] > 0.9 * report["compared"] > 20


@pytest.mark.parametrize("first", range(1, 30, 3))
def test_one_outfit_many_times_over_trains_whichever_side_it_falls_on(first, monkeypatch):
    monkeypatch.setattr(network, "STEPS", (2, 2))
    vectors, *_ = learned(pictured(np.random.default_rng(0)), lessons([[first, first + 1]] * 50))
    assert np.isfinite(vectors).all()


def test_the_slopes_are_those_of_the_loss():
    luck = np.random.default_rng(3)
    terms = sparse.csr_array(1.0 * (luck.random((SIZE, 5)) < 0.4))
    inputs = network.Inputs(luck.normal(size=(SIZE, 6)), terms, CATEGORY)
    taught = lessons(outfits(luck, 10, ROWS > 0), np.array([[1, 2, 5]]))
    batch = network._draw(inputs, taught, taught.offsets(), luck)
    weights = {k: luck.normal(0, 0.1, own.shape) for k, own in network.start(inputs, luck).items()}
    for name, slope in network.gradients(weights, batch, 0.3)[1].items():
        step = luck.normal(0, 1e-7, slope.shape)
        up, down = (
            network.gradients(weights | {name: weights[name] + way * step}, batch, 0.3)[0]
            for way in (1, -1)
        )
        assert (up - down) / 2 == pytest.approx((slope * step).sum(), rel=1e-3), name


@settings(max_examples=25)
@given(st.integers(0, 9999))
def test_a_triplets_two_options_share_a_category_that_is_not_the_anchors(seed):
    luck = np.random.default_rng(seed)
    category, sets = luck.integers(0, 5, 20), [luck.permutation(20)[:4].tolist() for _ in range(6)]
    for anchor, better, worse in mining.triplets(mining.as_sets(sets, 20), category, 50, luck):
        assert category[anchor] != category[better] == category[worse] != 0
        assert better != worse
        assert any({anchor, better} <= set(own) for own in sets)


def matcher(vectors, category, sets=()):
    category, met = (
        np.array(category),
        mining.by_category(mining.as_sets(sets, len(category)), np.array(category)),
    )
    vectors = network.unit(np.array(vectors, np.float32))
    return Matcher(
        vectors, np.zeros(len(category)), category, category, sparse.csr_array(met.T @ met)
    )


def test_a_twin_of_a_better_piece_gives_way_to_a_different_one():
    own = matcher([[1, 0], [1, 0.8], [1, 0.81], [1, -0.9], [1, 0]], [1, 2, 2, 2, 2])
    [found] = own.lists(own.vectors[:1], 2, np.arange(5) < 4, 10)
    rows, scores = zip(*found, strict=True)
    assert rows == (1, 3, 2)
    assert list(scores) == sorted(scores, reverse=True)


def test_categories_that_are_never_worn_together_do_not_go_together_but_a_new_one_does():
    own = matcher(np.eye(4), [1, 2, 3, 4], [[0, 1]] * 20 + [[2, 1]] * 20)
    assert own.categories([0], np.ones(4, bool)) == [2, 4]
    assert sorted(own.categories([3], np.ones(4, bool))) == [1, 2, 3]


def test_each_ready_made_look_keeps_to_one_mood_with_no_category_twice():
    noise = np.random.default_rng(4).normal(0, 0.05, (SIZE, MOODS))
    found = looks.ready_made(matcher(np.eye(MOODS)[MOOD] + noise, CATEGORY), ROWS < 70, 4)
    assert sorted(MOOD[look].tolist() for look in found) == [[mood] * 3 for mood in range(MOODS)]
    assert all(sorted(CATEGORY[look]) == [1, 2, 3] for look in found)


@pytest.mark.parametrize(
    ("worths", "held", "chosen"),
    [
        ([1, 0.8, 0.9, 0.95], [], {0, 2}),  # 0 and 3 would be best, but they clash.
        ([1, 0.1, 0.1, 0.95], [], {0, 3}),  # Her taste still comes first.
        ([1, 0.9, 0.9, 0.95], [1], {1, 3}),
        ([1.2, 1, 0.1, 0.9], [1], {0, 3}),  # A wish need go with nothing.
    ],
)
def test_a_box_gives_up_a_little_worth_to_belong_together(worths, held, chosen):
    order = Order(2, np.inf, [Option(at, own, 0, 1 + at // 2) for at, own in enumerate(worths)])
    [box] = boxing.fill([boxing.harmonised(order, np.eye(2)[[0, 1, 0, 1]], np.eye(2)[held])], {})
    assert {option.variant for option in box} == chosen


def test_a_set_is_grown_from_what_suits_the_box_wherever_that_is_listed():
    vectors = np.eye(3)[[0] * 2 * boxing.LEADS + [1, 1]]
    order = Order(2, np.inf, [Option(at, 0.5, 0, 1 + at % 2) for at in range(len(vectors))])
    best, *_ = sorted(
        boxing.harmonised(order, vectors, np.eye(3)[[1]]).options, key=lambda o: -o[1]
    )
    assert (best.variant, best.worth) == (len(vectors) - 2, 0.5)
