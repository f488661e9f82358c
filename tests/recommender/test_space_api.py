"""The style space, its tuning and its match rules over the API."""

import pytest

from catalog.models import Attribute
from catalog.taxonomy.restructuring import merge_attribute
from stylespace.core.jobs.running import finish_owed
from tests.helpers import Api, export, load


@pytest.fixture
def api(db):
    looks = ["Metal: Gold; Shape: Round", "Metal: Silver; Shape: Square"]
    rows = (f"P{n},Piece {n},{['Rings', 'Cuffs'][n % 3 == 0]},{looks[n % 2]}\n" for n in range(24))
    load("products", "sku,title,category,tags\n" + "".join(rows))
    finish_owed()
    return Api()


def test_the_map_and_the_clusters_agree_with_the_export(api):
    points = api("get", "space/map/")["results"]
    placed = sorted((point["product"]["sku"], str(point["cluster"])) for point in points)
    assert placed == export("clusters", "sku", "cluster")
    assert sum(api.listed("space/clusters/", "size", count=2)) == 24


def test_the_dendrogram_joins_the_listed_clusters(api):
    drawn = api("get", "space/dendrogram/?count=3")
    assert sorted(drawn["clusters"]) == sorted(api.listed("space/clusters/", "cluster", count=3))
    assert sorted(x0 for x0, y0, _, y1 in drawn["lines"] if 0 in (y0, y1)) == [0, 1, 2]


def test_tuning_keeps_what_is_left_out_and_refuses_what_is_no_weight(api):
    api("patch", "space/tuning/", weights={"0": 2.5})
    assert api("patch", "space/tuning/", pinned=3)["weights"] == {"0": 2.5}
    api("patch", "space/tuning/", 400, weights={"0": "NaN"})
    api("patch", "space/tuning/", 400, weights={"Metal": 1})


def test_a_rule_gives_what_its_preview_showed(api):
    before = api("get", "products/P0/similar/")
    shown = api("post", "space/rules/preview/", sku="P0", must=["category"])["similar"]
    assert api("get", "products/P0/similar/") == before
    rule = api("post", "space/rules/", must=["category"])
    after = [piece["sku"] for piece in api("get", "products/P0/similar/")]
    assert (after, len(after)) == ([piece["product"]["sku"] for piece in shown], 7)
    api("delete", f"space/rules/{rule['id']}/")
    assert api("get", "products/P0/similar/") == before


def test_a_rule_on_an_attribute_that_was_merged_can_still_be_edited(api):
    metal, shape = Attribute.objects.order_by("name")
    rule = api("post", "space/rules/", must=[str(shape.pk)])
    merge_attribute(shape, metal, None)
    assert api("patch", f"space/rules/{rule['id']}/", prefer=[])["must"] == [str(metal.pk)]
