import csv
import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from catalog.models import Product
from recommender.engine import photo
from stylespace.core.jobs.running import finish_owed
from tests.catalog.pictures import drawn, give
from tests.helpers import Api, export, load

pytestmark = pytest.mark.django_db
LOOKS = {"ring": "#c02830", "bar": "#2545b0"}


@pytest.fixture
def exported(capsys):
    def rows(*arguments):
        capsys.readouterr()
        call_command("export", *arguments)
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return rows


def stock_with_photos():
    skus = [f"{shape}{n}" for n in range(4) for shape in LOOKS]
    load("products", "sku\nbare\n" + "\n".join(skus))
    for sku in skus:
        give(sku, drawn(sku[:-1], LOOKS[sku[:-1]], seed=sku))


def test_colour_parts_pieces_of_one_shape_but_counts_for_less():
    shapes, hues = np.eye(4)[[0, 0, 1, 2]], np.eye(3)[[0, 1, 0, 2]]
    placed = photo.place(np.vstack([shapes, np.zeros(4)]), np.vstack([hues, np.zeros(3)]))
    assert np.linalg.norm(placed, axis=1) == pytest.approx([1, 1, 1, 1, 0])
    assert (np.diff(placed[:4] @ placed[0]) < 0).all()


def test_photos_alone_give_neighbours_and_named_clusters(vision, exported, stylist):
    stock_with_photos()
    rows = exported("similar", "--by", "photo", "--top", "3")
    assert len(rows) == 24 and all(r["sku"][:-1] == r["similar_sku"][:-1] for r in rows)
    assert [r for r in exported("similar", "--top", "3") if r["sku"] != "bare"] == rows
    clusters = exported("clusters", "--by", "photo", "--count", "2")
    assert {(r["sku"][:3], r["keywords"]) for r in clusters if r["cluster"]} == {
        ("rin", "red"),
        ("bar", "blue"),
    }
    near = Api("stylist")("get", "products/ring0/similar/", by="photo")
    assert len(near) == 7 and near[0]["sku"].startswith("ring")
    assert "Red" in stylist.get("/space/?by=photo").text
    bare = Product.objects.get(sku="bare").get_absolute_url()
    assert "It has no photo yet" in stylist.get(f"{bare}?by=photo").text
    load("products", "sku,tags\n" + "".join(f"ring{n},Shape: Hoop\n" for n in range(4)))
    finish_owed()
    assert "Hoop" in stylist.get("/space/clusters/?by=photo&count=2").text


def test_photos_leave_auto_alone_for_products_with_words(shelf, request):
    before = export("similar")
    request.getfixturevalue("vision")
    for sku in ("ring", "pin", "charm"):
        give(sku, drawn("ring", "gold", seed=sku))
    finish_owed()
    assert export("similar") == before


def test_without_the_model_everything_says_how_to_turn_it_on(exported, stylist):
    stock_with_photos()
    api, ring = Api("stylist"), Product.objects.get(sku="ring0").get_absolute_url()
    for kind in ("similar", "clusters"):
        with pytest.raises(CommandError, match="To turn it on"):
            exported(kind, "--by", "photo")
    for address in ("/space/", "/space/clusters/", ring):
        assert "To turn it on" in stylist.get(f"{address}?by=photo").text
    for address in ("products/ring0/similar/", "space/clusters/", "exports/similar/"):
        assert "To turn it on" in str(api("get", address, 400, by="photo"))
