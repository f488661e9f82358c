import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import tags
from catalog.models import Attribute, Product, Source, Value
from tests.helpers import check, export, export_text, load, problems, tags_of

pytestmark = pytest.mark.django_db
SHOP = """\
sku,title,category,price,tags,size,stock,status
R1,Chevron Ring,Rings,$30,Metal: Gold; Style: Boho; Style: Edgy,size-7,2,
R1,,,35,,Size 8,-1,
E1,Hoops,earrings,,metal: GOLD,,0,Draft
E2,Studs,Earrings,0,,,,
"""


def test_rows_with_one_sku_are_its_variants():
    assert load("products", SHOP).new == 3
    assert export("products", "sku", "category", "price", "size", "stock", "status") == [
        ("E1", "earrings", "", "", "0", "draft"),
        ("E2", "earrings", "0.00", "", "", "active"),
        ("R1", "Rings", "30.00", "7", "2", "active"),
        ("R1", "Rings", "35.00", "8", "-1", "active"),
    ]
    assert dict(Product.objects.values_list("sku", "in_stock")) == {
        "R1": True,
        "E1": False,
        "E2": True,
    }
    assert dict(Attribute.objects.values_list("name", "kind")) == {
        "Metal": "one",
        "Style": "several",
    }
    assert tags_of("E1") == {"Metal: Gold"}


def test_a_second_import_and_our_own_export_change_nothing():
    load("products", SHOP)
    assert load("products", SHOP).unchanged == 3
    assert load("products", export_text("products")).unchanged == 3


def test_absent_columns_and_variants_are_left_alone():
    load("products", SHOP)
    before = export("products")
    assert load("products", "sku,size,stock\nR1,7,9\n").changed == 1
    before[2]["stock"] = "9"
    assert export("products") == before


def test_stock_for_an_unnamed_variant_is_refused():
    load("products", SHOP)
    assert "Say which has this stock" in problems("products", "sku,stock\nR1,4\n")[0]


def test_a_variant_is_found_by_its_own_sku():
    load("products", "sku,size,variant_sku,stock\nR,7,a,1\nR,8,b,1\n")
    load("products", "sku,variant_sku,stock\nR,b,5\n")
    assert export("products", "size", "stock") == [("7", "1"), ("8", "5")]


def test_an_import_never_overwrites_what_taggers_decided():
    load("products", "sku,tags\nA,Metal: Gold\nB,Metal: Silver\n")
    silver = Value.objects.get(name="Silver")
    question = (Product.objects.get(sku="A").pk, silver.attribute_id)
    tags.set_answers(Source.CONSENSUS, {question: tags.Given((silver.pk,))})
    assert load("products", export_text("products")).changed == 0
    load("products", "sku,tags\nA,Metal: Brass\n")
    assert tags_of("A") == {"Metal: Silver"}
    tags.set_answers(Source.CONSENSUS, {question: None})
    assert tags_of("A") == {"Metal: Brass"}


def test_a_product_with_a_bad_row_is_left_out_whole():
    load("products", "sku,size,stock\nR,7,1\nR,8,many\nS,7,1\n", bad=1)
    assert export("products", "sku") == [("S",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sku,title\nA,Cuff\nA,Hoop\n", "Row 2 has the same SKU, but another title"),
        ("sku,stock\nA,1\nA,2\n", "another stock"),
        ("sku,title\n1.55E+15,Cuff\n1.55E+15,Hoop\n", "would be merged. A spreadsheet"),
        ('sku,tags\nA,"Metal: Gold, Style: Boho"\n', "semicolons"),
        ("sku,tags\nA,Metal: Gold; Metal: Silver\n", "Metal takes one value"),
        ("sku,status\nA,live\n", "not one of: active, draft, archived"),
        ("sku,price\nA,-4\n", "negative"),
    ],
)
def test_conflicts_are_named(text, cause):
    load("products", SHOP)
    [problem] = problems("products", text)
    assert cause in problem


def test_a_ruined_sku_is_pointed_out_and_never_overwrites_another_product():
    assert (
        "lost its last digits" in load("products", "sku,title\n1.55E+15,Cuff\n").warnings[0].cause
    )
    assert "might overwrite “Cuff”" in problems("products", "sku,title\n1.55E+15,Hoop\n")[0]


def test_a_preview_adds_nothing_to_the_taxonomy():
    assert check("products", SHOP).table.report.new == 3
    assert not Attribute.objects.exists()


NAMES = st.text("ab'=+@-;:,\\\"<é\u202e", min_size=1, max_size=6)


@settings(max_examples=40)
@given(NAMES, NAMES, NAMES, NAMES)
def test_any_text_survives_an_export(sku, title, attribute, value):
    product = Product.objects.create(sku=sku + str(Product.objects.count()), title=title)
    buffer = io.StringIO()
    escaped = ("".join(f"\\{c}" if c in "\\;:" else c for c in name) for name in (attribute, value))
    csv.writer(buffer).writerows([["sku", "tags"], [f"x{product.pk}", " " + ": ".join(escaped)]])
    load("products", buffer.getvalue())
    product.variants.create()
    load("products", export_text("products"))
    product.refresh_from_db()
    assert product.title == title
    assert load("products", export_text("products")).summary.startswith("0 new, 0 changed")
    assert not any(
        cell.startswith(tuple("=+-@")) for row in export("products") for cell in row.values()
    )


RING = "sku,title,size,variant_sku,price,stock\nR,Ring,6,R-6,20,1\nR,,7,R-7,25,1\n007,Pin,,,5,1\n"


def test_a_stock_list_may_name_variants_or_use_another_case_and_makes_no_ghosts():
    load("products", RING)
    load("products", "sku,stock\nR-7,0\n")
    assert export("products", "sku", "stock") == [("007", "1"), ("R", "1"), ("R", "0")]
    assert load("products", "sku,brand\nr,Vale\n").changed == 1
    assert "looks like 007" in problems("products", "sku,stock\n7,0\n")[0]


def test_a_price_left_out_beside_others_and_a_short_row_clear_nothing():
    load("products", RING)
    load("products", "sku,title,size,price\nR,Ring,6,99\nR,Ring,7,\n007,Brooch\n")
    assert export("products", "price") == [("5.00",), ("99.00",), ("25.00",)]


def test_a_variant_keeps_its_place_when_its_options_are_renamed():
    load("products", RING)
    load("products", "sku,size,variant_sku,stock\nR,7 1/2,R-7,0\n")
    assert export("products", "size", "stock")[1:] == [("6", "1"), ("7.5", "0")]


def test_the_preview_says_what_changes_and_what_is_lost():
    load("products", RING)
    report = check("products", "sku,title,size,stock,category\nR,,7,4,Rigns\n").table.report
    assert report.changes == [("R", "title: Ring → nothing; category; stock of Size 7: 1 → 4")]
    assert report.remarks == ["This removes or clears: 1 × title.", "New categories: Rigns."]


def test_a_trimmed_shopify_file_removes_no_variant():
    load("products", RING)
    load(
        "products",
        "Handle,Title,Option1 Name,Option1 Value,Location,On hand\nR,Ring,Size,7,Shop,9\n",
    )
    assert export("products", "size", "stock")[1:] == [("6", "1"), ("7", "9")]


def test_a_variant_with_no_price_of_its_own_survives_an_export():
    load("products", "sku,size,price\nR,6,\n")
    load("products", "sku,size,price\nR,7,30\nR,8,20\n")
    assert load("products", export_text("products")).unchanged == 1
