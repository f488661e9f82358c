"""A made-up piece's picture shows its tags."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from stylespace.demo.pictures import GROUND, draw, likeness
from stylespace.demo.pieces import make_pieces

PIECES = make_pieces(5000, seed=1)
PLAIN = {
    "Necklace type": ("Pendant",),
    "Metal": ("Gold",),
    "Stone": (),
    "Shape": ("Round",),
    "Motif": (),
    "Finish": ("Polished",),
    "Scale": ("Medium",),
}


def pendant(changes):
    piece = replace(PIECES[0], category="Necklaces", tags=PLAIN | changes)
    return np.asarray(draw(piece), dtype=int)


def count_changed(before, after):
    return (abs(before - after).max(axis=2) > 12).sum()


def test_every_value_draws_a_square_picture_with_a_piece_in_it():
    examples = {
        (piece.category, name, value): piece
        for piece in PIECES
        for name, values in piece.tags.items()
        for value in values
    }
    for piece in {piece.sku: piece for piece in examples.values()}.values():
        picture = draw(piece)
        assert (picture.mode, picture.size) == ("RGB", (640, 640))
        assert count_changed(np.asarray(picture.reduce(8), dtype=int), GROUND) > 200, piece


@pytest.mark.parametrize(
    "change",
    [
        {"Metal": ("Silver",)},
        {"Necklace type": ("Lariat",)},
        {"Shape": ("Teardrop",)},
        {"Motif": ("Chevron",)},
        {"Finish": ("Hammered",)},
        {"Finish": ("Polished", "Fringe")},
        {"Finish": ("Polished", "Perforated")},
        {"Scale": ("Statement",)},
    ],
    ids=str,
)
def test_a_changed_tag_changes_the_picture(change):
    assert count_changed(pendant({}), pendant(change)) > 3000


@pytest.mark.parametrize(("colour", "channel"), [("Red", 0), ("Green", 1), ("Blue", 2)])
def test_a_stone_is_drawn_in_its_colour(colour, channel):
    pixels = pendant({"Stone": ("Crystal",), "Stone colour": (colour,)})
    assert pixels[380:440, 290:350].mean(axis=(0, 1)).argmax() == channel


def test_threads_draw_the_same_pictures_as_one_thread_does():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, PIECES[:20])) == [draw(piece) for piece in PIECES[:20]]


def test_likeness_is_coarse_but_never_mixes_categories_or_metals():
    keys = {likeness(piece) for piece in PIECES}
    finer = {(likeness(piece), piece.category, piece.tags["Metal"]) for piece in PIECES}
    assert len(finer) == len(keys) < 1200
