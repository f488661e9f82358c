"""The catalogue over the API, and what the storefront sends."""

import pytest

from catalog.models import Category, Value
from tests.helpers import Api, export, load, picture, tags_of

PRODUCTS = """sku,title,category,price,tags,size,variant_sku,stock,keywords
R/1,Signet,Rings,40,Metal: Gold,6,R1-6,2,gift
R/1,Signet,Rings,40,Metal: Gold,7,R1-7,3,gift
C1,Cuff,Bracelets,90,Metal: Silver,,,1,
"""


@pytest.fixture
def api(db):
    load("products", PRODUCTS)
    return Api()


@pytest.fixture
def site(api):
    return Api("storefront", "site")


def test_products_are_filtered_and_paged(api):
    assert api.listed("products/", "sku", price="50-") == ["C1"]
    page = api("get", "products/", sort="cheapest", page_size=1)
    assert (page["count"], page["results"][0]["sku"], "page=2" in page["next"]) == (2, "R/1", True)


def test_a_tagger_cannot_find_products_by_their_tags(api, admin):
    gold, tagger = Value.objects.get(name="Gold").pk, Api("tagger", "admin")
    assert api.listed("products/", "sku", tag=gold) == ["R/1"]
    assert len(tagger.listed("products/", "sku", tag=gold)) == 2
    assert tagger.listed("products/", "sku", q="gold") == []
    assert "Metal" not in tagger.listed("catalogue/facets/", "title")
    assert tagger.listed("products/R/1/tags/", "values") == []


def test_an_edit_keeps_what_it_leaves_out_and_is_refused_when_stale(api):
    before = api("get", "products/R/1/")
    after = api("patch", "products/R/1/", title="Seal", seen=before["seen"])
    assert after == before | {"title": "Seal", "seen": after["seen"]}
    assert "Someone else" in api("patch", "products/R/1/", 400, seen=before["seen"])["detail"]


def test_variants_are_kept_added_and_removed_by_their_ids(api):
    made = api("post", "products/", sku="N", variants=[{"size": "S"}, {"size": "M"}])
    rows = [{"id": made["variants"][0]["id"], "stock": 4}, {"size": "L"}]
    variants = api("patch", "products/N/", variants=rows)["variants"]
    assert [(v["size"], v["stock"]) for v in variants] == [("S", 4), ("L", None)]
    assert "0" in api("patch", "products/C1/", 400, variants=rows)["fields"]["variants"]


def test_an_uploaded_photo_becomes_the_cover_and_is_served(api):
    assert api.upload("products/C1/photos/", "photo", picture()).status_code == 204
    cover = api("get", "products/C1/")["cover"]
    assert api.client.get(f"/api/v1/photos/thumb/{cover}.webp")["Content-Type"] == "image/webp"


def test_tidying_is_logged_and_can_be_undone(api):
    before = export("products")
    api("post", "categories/merge/", categories=[Category.objects.first().pk], name="All")
    api("post", "catalogue/status/", skus=["C1"], status="archived")
    api("post", "keywords/map/", keywords=api.listed("keywords/", "id"), attribute="Occasion")
    assert (api.listed("products/", "sku"), "Occasion: gift" in tags_of("R/1")) == (["R/1"], True)
    for change in api.listed("changes/", "id"):
        api("post", f"changes/{change}/undo/")
    assert export("products") == before


def test_sending_products_again_changes_nothing(site):
    rows = [
        {"sku": "E", "title": "=Hoop", "price": 1.5, "tags": "Metal: Gold"},
        {"sku": "C1", "price": "80"},
    ]
    first, second = (site("post", "storefront/products/", rows=rows) for _ in range(2))
    assert (first["new"], first["changed"], second["unchanged"]) == (1, 1, 2)
    assert ("C1", "Cuff", "80.00") in export("products", "sku", "title", "price")
    assert (tags_of("E"), tags_of("C1")) == ({"Metal: Gold"}, {"Metal: Silver"})


def test_stock_finds_a_variant_by_its_sku_or_its_size(site):
    site("post", "storefront/stock/", rows=[{"sku": "R1-6", "stock": 0}, {"sku": "C1", "stock": 5}])
    site("post", "storefront/stock/", rows=[{"sku": "R/1", "size": "7", "stock": 9}])
    assert sorted(export("products", "size", "stock")) == [("", "5"), ("6", "0"), ("7", "9")]


def test_one_batch_may_name_variants_in_different_ways(site):
    rows = [{"sku": "R1-6", "stock": 0}, {"sku": "R/1", "size": "8", "stock": 9}]
    site("post", "storefront/stock/", rows=rows)
    assert sorted(export("products", "size", "stock"))[1:] == [("6", "0"), ("7", "3"), ("8", "9")]


@pytest.mark.parametrize(
    ("address", "bad", "column"),
    [
        ("stock", {"sku": "nothing", "stock": 1}, "sku"),
        ("stock", {"sku": "R/1", "stock": 1}, "stock"),
        ("products", {"sku": "N", "price": -1}, "price"),
        ("products", {"sku": "N", "images": ["photos/cuff.jpg"]}, "images"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_written(site, address, bad, column):
    before = export("products")
    error = site("post", f"storefront/{address}/", 400, rows=[{"sku": "C1", "stock": 7}, bad])
    assert {row: list(causes) for row, causes in error["fields"]["rows"].items()} == {"1": [column]}
    assert export("products") == before
