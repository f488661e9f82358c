"""Suggestions from the values' names, by the real naming model."""

import pytest
from django.core.management import call_command

from catalog.models import Encoding
from stylespace.core.errors import Unavailable
from stylespace.core.jobs.running import finish_owed, owed
from stylespace.demo import pictures
from stylespace.demo.pieces import make_pieces
from tagging.suggestions import naming, showing
from tests.catalog.pictures import drawn, give
from tests.helpers import export, load

COLOURS = "attribute,value\nColour,Red\nColour,Blue\nColour,Green\n"


@pytest.fixture
def naming_model(db, vision, settings):
    settings.NAMING_MODEL = "google/siglip-base-patch16-224"
    try:
        naming.MODEL.folder()
    except Unavailable as error:
        pytest.skip(str(error))


def suggested():
    finish_owed(only=showing.EXPORT.needs)
    rows = export("suggestions", "sku", "attribute", "value")
    return {(sku, attribute): value for sku, attribute, value in rows}


def seen():
    """Photos and names."""
    return Encoding.objects.filter(model=naming.MODEL.source).count()


def test_a_category_is_suggested_from_the_photo_before_any_example(naming_model, monkeypatch):
    monkeypatch.setattr(naming, "SLICE", 2)
    load("taxonomy", "attribute,value\nSeason,Summer\nSeason,Winter\n")
    load("products", "sku,title,category\nn,,Necklaces\ne,,Earrings\na,,\nb,,\nc,Earrings,\n")
    pieces = {piece.category: piece for piece in make_pieces(60, seed=1)}
    for sku, kind in {"a": "Earrings", "b": "Necklaces", "c": "Necklaces"}.items():
        give(sku, pictures.draw(pieces[kind]), quality=ord(sku) - 10)
    # The title outweighs the photo, and nothing shows yet that a photo tells the season.
    assert suggested() == {
        ("a", "Category"): "Earrings",
        ("b", "Category"): "Necklaces",
        ("c", "Category"): "Earrings",
    }
    assert (seen(), naming.notice()) == (3 + 4, "")
    give("n", drawn("ring", "red"))
    load("products", "sku,category\nr,Rings\n")
    assert suggested()["b", "Category"] == "Necklaces"
    assert seen() == 4 + 5


def test_only_the_photos_that_suggestions_need_are_seen(naming_model, monkeypatch):
    monkeypatch.setattr(naming, "EXAMPLES", 1)
    load("taxonomy", COLOURS)
    load("products", "sku,tags\na,Colour: Red\nb,Colour: Blue\n")
    give("a", drawn("ring", "red"))
    give("b", drawn("ring", "blue"))
    assert (suggested(), seen()) == ({}, 0)
    monkeypatch.setattr(naming, "AHEAD", 1)
    load("products", "sku\nc\nd\n")
    give("c", drawn("bar", "#3a8050"))
    give("d", drawn("ring", "#3a8050"))
    assert (suggested(), seen()) == ({("c", "Colour"): "Green", ("d", "Colour"): "Green"}, 2 + 3)
    load("products", "sku,tags\nd,Colour: Green\n")
    assert suggested() == {("c", "Colour"): "Green"}
    assert seen() > 2 + 3


def test_without_the_naming_model_the_rest_goes_on(db, vision, settings, tmp_path, admin, capsys):
    settings.NAMING_MODEL = str(tmp_path)
    load("taxonomy", COLOURS)
    load("products", "sku\na\n")
    give("a", drawn("ring", "#b02828"))
    assert suggested() == {("a", "Colour"): "Red"}
    assert owed().filter(name=naming.JOB.name).exists()
    assert "lacks the naming model" in admin.get("/suggestions/").text
    call_command("models")
    assert "lacks the naming model" in capsys.readouterr().out


def test_it_is_off_when_the_photo_model_is(settings):
    settings.NAMING_MODEL = "some/model"
    assert "STYLESPACE_PHOTO_MODEL" in naming.MODEL.why_off()
