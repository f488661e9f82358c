"""The made-up pieces agree with the starter taxonomy and with common sense."""

import csv
from collections import Counter
from pathlib import Path

from stylespace.demo.pieces import STYLES, make_pieces

STARTER = Path(__file__).parents[3] / "catalog" / "taxonomy" / "starter.csv"
ROWS = list(csv.DictReader(STARTER.read_text(encoding="utf-8").splitlines()))
ATTRIBUTES = {row["attribute"]: row for row in ROWS if not row["value"]}
VALUES = {(row["attribute"], row["value"]) for row in ROWS if row["value"]}
PIECES = make_pieces(5000, seed=1)


def applies(attribute, piece):
    categories, only_if = attribute["categories"], attribute["only_if"]
    in_category = not categories or piece.category in categories.split("; ")
    return in_category and (not only_if or bool(piece.tags[only_if]))


def share(style, attribute, value):
    pieces = [piece for piece in PIECES if style in piece.tags["Style"]]
    return sum(value in piece.tags[attribute] for piece in pieces) / len(pieces)


def test_no_two_values_of_an_attribute_share_a_synonym():
    names = Counter(
        (row["attribute"], name.lower())
        for row in ROWS
        if row["value"]
        for name in [row["value"], *row["synonyms"].split("; ")]
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_the_styles_are_those_of_the_starter():
    assert set(STYLES) == {value for attribute, value in VALUES if attribute == "Style"}


def test_every_tag_is_in_the_starter():
    used = {(name, value) for piece in PIECES for name in piece.tags for value in piece.tags[name]}
    assert used - VALUES == {("Adjustable", "Yes"), ("Adjustable", "No")}


def test_a_piece_answers_exactly_the_attributes_that_apply_to_it():
    for piece in PIECES:
        assert set(piece.tags) == {name for name, row in ATTRIBUTES.items() if applies(row, piece)}


def test_only_attributes_of_kind_several_have_several_values():
    several = {name for piece in PIECES for name, values in piece.tags.items() if len(values) > 1}
    assert several == {name for name, row in ATTRIBUTES.items() if row["kind"] == "several"}


def test_a_seed_repeats_and_a_larger_count_only_adds_pieces():
    assert make_pieces(50, seed=1) == PIECES[:50] != make_pieces(50, seed=2)


def test_skus_are_unique():
    assert len({piece.sku for piece in PIECES}) == len(PIECES)


def test_only_rings_have_sizes():
    assert all(bool(piece.sizes) == (piece.category == "Rings") for piece in PIECES)


def test_styles_have_their_favourites():
    assert share("Boho", "Stone", "Turquoise") > 3 * share("Glam", "Stone", "Turquoise")
    assert share("Edgy", "Metal", "Gunmetal") > 3 * share("Classic", "Metal", "Gunmetal")


def test_pave_has_stones_and_a_bangle_has_no_clasp():
    assert all(piece.tags["Stone"] for piece in PIECES if "Pavé" in piece.tags["Finish"])
    bangles = [piece for piece in PIECES if piece.tags.get("Bracelet type") == ("Bangle",)]
    assert {piece.tags["Clasp"] for piece in bangles} == {()}
