"""Sentences, sides, clusters and trends, on planted data."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.themes import finding, joining, sentences, sides
from recommender.engine.themes.keywords import keywords
from recommender.engine.themes.trends import trends


def test_comments_are_cut_into_sentences():
    text = "I'm 5.5 ft. Love it!it fits &amp; flatters\n😍😍\n很好。谢谢"
    assert sentences.split(text) == [
        "I'm 5.5 ft.",
        "Love it!",
        "it fits & flatters",
        "很好。",
        "谢谢",
    ]


def test_an_endless_character_reference_does_not_stop_the_reading():
    assert sentences.split(f"It&#39;s lovely &#{'1' * 5_000};") == ["It's lovely"]


@given(st.text(max_size=60), st.integers(1, 100))
def test_any_text_gives_few_short_sentences(text, times):
    found = sentences.split(text * times)
    assert len(found) <= sentences.MOST
    assert all(0 < len(one) <= sentences.LONGEST and one == one.strip() for one in found)


@pytest.mark.parametrize(
    ("sentence", "side"),
    [
        ("It runs a little small.", "runs small"),
        ("I had to size down.", "runs large"),
        ("Fits true-to-size", "true to size"),
        ("It isn't too tight.", ""),
        ("I was worried it would be too big.", ""),
        ("The S was too small and the M too big.", ""),
        ("I ordered a small.", ""),
        ("Delivery took too long.", ""),
        ("The price went up.", ""),
    ],
)
def test_a_sentence_takes_one_side_or_none(sentence, side):
    assert sides.of_feedback(sentence) == side


def test_keywords_keep_a_no_and_leave_out_what_one_member_says():
    said = [(1, "Gold, no hoops"), (2, "no hoops; gold"), (3, "Zenobia"), (3, "Zenobia again")]
    assert keywords({1: said}) == {1: ["no hoops", "gold"]}


def test_a_request_is_read_for_what_it_asks():
    notes = ["Could you send me some pearls next month, please?", "Please!"]
    assert [sentences.gist(note) for note in notes] == ["pearls", "Please!"]


def test_a_refusal_is_apart_from_a_wish():
    notes = ["Please, no hoops.", "I don't wear rings", "Hoops, please", "Gold, but no hoops"]
    assert [sides.of_request(note) for note in notes] == ["no", "no", "", ""]


@pytest.mark.parametrize("count", [1, 2, 8])
def test_planted_clusters_are_found_and_noise_is_left_out(count):
    random = np.random.default_rng(count)
    planted = np.repeat(random.normal(size=(count, 64)), 60, axis=0)
    noisy = np.vstack(
        [planted + random.normal(0, 0.5, planted.shape), random.normal(size=(40, 64))]
    )
    vectors, none = joining.unpack([joining.pack(row) for row in noisy]), np.full(len(noisy), "")
    centres = np.array([centre for _, centre in finding.centres(vectors, none, "feedback")])
    labels = joining.join(vectors, none, centres, none[: len(centres)])[0]
    groups = labels[:-40].reshape(count, 60)
    assert len(centres) == count and sorted(groups[:, 0]) == list(range(count))
    assert (groups == groups[:, :1]).all() and (labels[-40:] == -1).all()


def test_steady_themes_are_seldom_called_rising_or_falling():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(40):
        days, labels = random.uniform(1, 300, 600), random.integers(10, size=600)
        found = trends(days, {theme: np.flatnonzero(labels == theme) for theme in range(10)})
        alarms += any(own["direction"] != "steady" for own in found.values())
    assert alarms <= 4
    assert trends(np.full(3, np.nan), {1: np.arange(2)}) == {}
