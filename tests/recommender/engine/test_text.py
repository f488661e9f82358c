from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine import text
from recommender.engine.neighbours import nearest

NAMES = ["".join(letters) + "a" for letters in product("bdklmrtvz", "aeiou", "bdklmrtvz")]
THINGS = ["ring", "necklace", "bracelet", "earrings"]


def place(titles):
    return text.place(titles, *[[""] * len(titles)] * 3)


def test_terms_are_unstemmed_words_and_pairs_without_stop_words_or_numbers():
    weights, vocabulary = text.terms(["The 14k Hoops"], ["Éclat"], ["100% brass"], ["Tiny hoop."])
    assert set(vocabulary) == {"hoops", "éclat", "brass", "tiny", "hoop", "tiny hoop"}
    assert weights.shape == (1, 6)


@pytest.mark.parametrize(
    "pattern",
    [
        "{colour} {name} {thing}",
        "{thing} {name} {colour}",
        "{name} {thing} {colour}",
        "{name} {thing} in {name2}",
        "{name} {thing} - {name2}, {colour}",
    ],
)
def test_neighbours_are_the_same_thing_wherever_the_title_names_it(pattern):
    pick = np.random.default_rng(0).choice
    things = pick(THINGS, 400)
    vectors = place(
        [
            pattern.format(
                thing=thing, colour=pick(["red", "gold"]), name=pick(NAMES), name2=pick(NAMES)
            )
            for thing in things
        ]
    )
    assert (things[nearest(vectors, vectors, 6)[0][:, 1:]] == things[:, None]).mean() > 0.9


def test_a_shared_rare_word_finds_the_twin_among_many_of_a_kind():
    vectors = place([f"{colour} {name} ring" for name in NAMES for colour in ("gold", "silver")])
    assert (nearest(vectors, vectors, 2)[0][:, 1] == np.arange(len(vectors)) ^ 1).all()


def test_products_sharing_no_word_are_not_alike():
    vectors = place([f"{name} {name}x {name}y" for name in NAMES])
    similarities = (vectors @ vectors.T)[np.triu_indices(len(NAMES), 1)]
    assert abs(similarities.mean()) < 0.02
    assert similarities.max() < 0.55


def test_things_described_alike_are_closer():
    shoes = product(["suede", "laced"], ["boots", "loafers"])
    knits = product(["wool", "ribbed"], ["sweater", "cardigan"])
    titles = [" ".join(pair) for pair in (*shoes, *knits)]
    vectors = dict(zip(titles, place(titles), strict=True))
    boots = vectors["suede boots"]
    assert boots @ vectors["laced loafers"] > boots @ vectors["wool sweater"] + 0.2


def test_a_description_alone_places_a_product():
    vectors = text.place([""] * 3, [""] * 3, [""] * 3, ["pearl drop", "leather cuff", "a pearl"])
    assert vectors[0] @ vectors[2] > 0.5 > vectors[0] @ vectors[1]


def test_equal_texts_get_equal_vectors_and_wordless_ones_zeros():
    vectors = place(["Gold Ring", "gold ring!", "the 18", ""])
    assert vectors[0] @ vectors[1] == pytest.approx(1)
    assert not vectors[2:].any()


@settings(max_examples=60, deadline=None)
@given(st.lists(st.tuples(*[st.text("ab 1-,é", max_size=8) | st.just("red")] * 4), max_size=4))
def test_any_texts_get_unit_or_zero_vectors(products):
    columns = [[row[field] for row in products] for field in range(4)]
    vectors, worded = text.place(*columns), np.diff(text.terms(*columns)[0].indptr) > 0
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(worded.astype(float), abs=1e-5)
