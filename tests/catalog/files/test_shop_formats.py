"""Made-up files in the layouts of Shopify, WooCommerce and Google."""

import pytest

from catalog.models import Product
from tests.helpers import export, load, problems, tags_of

pytestmark = pytest.mark.django_db
OLD = (
    "Handle,Title,Body (HTML),Product Category,Type,Tags,Option1 Name,Option1 Value,Option2 Name,"
    "Option2 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Image Src"
)
NEW = (
    "URL handle,Title,Description,Product category,Type,Tags,Option1 name,Option1 value,Option2 name,"
    "Option2 value,SKU,Inventory tracker,Inventory quantity,Price,Product image URL"
)
SHOPIFY = """\
,Status,Jewelry material (product.metafields.shopify.jewelry-material)
band,Band,"<p>Plain &amp; <b>thin</b></p><style>p{}</style><ul><li>Light</li></ul>",Jewelry > Rings,,"gold jewelry, place:Rome",COLOR,Gold,Ring size,size-7,'0012,shopify,3,20.00,https://shop.invalid/1.jpg,Active,sterling-silver; gold
band,,,,,,,Gold,,size-7-5,'0012,shopify,0,25.00,,,
band,,,,,,,,,,,,,,https://shop.invalid/2.jpg,,
hoop,Hoop,,Jewelry > Handrails,Ear hoop,,Title,Default Title,,,,,0,9.00,,active,
idea,Idea,,Uncategorized,,,Title,Default Title,,,,shopify,0,0,,draft,
"""


@pytest.mark.parametrize("header", [OLD, NEW])
def test_a_shopify_export_imports_as_it_is(header):
    report = load("products", header + SHOPIFY)
    columns = ("sku", "category", "size", "colour", "variant_sku", "stock", "price", "status")
    assert export("products", *columns) == [
        ("band", "Rings", "7", "Gold", "0012", "3", "20.00", "active"),
        ("band", "Rings", "7.5", "Gold", "0012", "0", "25.00", "active"),
        ("hoop", "Ear hoop", "", "", "", "", "9.00", "active"),
        ("idea", "", "", "", "", "0", "0.00", "draft"),
    ]
    band = Product.objects.get(sku="band")
    assert band.description == "Plain & thin\nLight"
    assert (band.photos.count(), band.keywords.count()) == (2, 2)
    assert tags_of("band") == {"Jewelry material: sterling silver", "Jewelry material: gold"}
    assert any("disagree for 1 product (Ear hoop or Handrails: 1)" in note for note in report.notes)
    assert load("products", header + SHOPIFY).unchanged == 3


def test_categories_that_are_merged_already_are_not_said_to_disagree():
    load("products", OLD + SHOPIFY)
    load("products", "sku,category\nrail,Handrails\n")
    load("categories", "category,includes\nEar hoop,Handrails\n")
    assert not any("disagree" in note for note in load("products", OLD + SHOPIFY).notes)


def test_a_variant_that_shopify_no_longer_lists_goes():
    load("products", OLD + SHOPIFY)
    load("products", OLD + "".join(line for line in SHOPIFY.splitlines(True) if "7-5" not in line))
    assert [variant.size for variant in Product.objects.get(sku="band").variants.all()] == ["7"]


WOO = """\
ID,Type,SKU,Name,Published,In stock?,Stock,Sale price,Regular price,Categories,Parent,\
Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)
3,variation,r-6,Ring - 6,1,1,4,,40,,id:1,Size,6,,
1,variable,r,Ring,1,1,,,,"Sale, Jewelry > Rings",,Size,"6, 7",Metal,Gold
4,variation,,Ring - 7,1,0,,,40,,r,Size,7,,
2,"simple, virtual",,Pin,-1,1,,8,10,"Pins\\, clips",,Color,"Red, Blue",,
"""


def test_a_woocommerce_export_imports_as_it_is():
    load("products", WOO)
    assert export("products", "sku", "title", "category", "size", "stock", "price", "status") == [
        ("id:2", "Pin", "Pins, clips", "", "", "8.00", "draft"),
        ("r", "Ring", "Rings", "6", "4", "40.00", "active"),
        ("r", "Ring", "Rings", "7", "0", "40.00", "active"),
    ]
    assert (tags_of("r"), tags_of("id:2")) == ({"Metal: Gold"}, {"Color: Red", "Color: Blue"})
    assert load("products", WOO).unchanged == 2


def test_woocommerce_products_with_one_ruined_sku_are_not_merged():
    text = "Type,SKU,Name,Regular price\nsimple,1.55E+15,Cuff,5\nsimple,1.55E+15,Cuff,6\n"
    assert "A spreadsheet has turned" in problems("products", text)[0]


def test_a_variation_needs_its_parent():
    assert "neither file nor shop" in problems("products", "Type,SKU,Parent\nvariation,a,b\n")[0]


ITEMS = [
    {"id": "a-s", "item_group_id": "a", "title": "Cuff S", "size": "S", "availability": "in_stock"},
    {"id": "a-m", "item_group_id": "a", "title": "Cuff M", "size": "M", "availability": "preorder"},
    {"id": "007", "item_group_id": "", "title": "Pin", "size": "", "availability": "out of stock"},
]


def feed(outer, item):
    body = "".join(
        f"<{item}>{''.join(f'<g:{k}>{v}</g:{k}>' for k, v in fields.items())}"
        f"<g:price>6800 KES</g:price></{item}>"
        for fields in ITEMS
    )
    return f'<{outer} xmlns:g="http://base.google.com/ns/1.0">{body}</{outer.split()[0]}>'


TABBED = "\n".join(
    ["\t".join([*ITEMS[0], "price"]), *("\t".join([*item.values(), "6800 KES"]) for item in ITEMS)]
)


@pytest.mark.parametrize(
    "content",
    [feed("rss", "item"), feed('feed xmlns="http://www.w3.org/2005/Atom"', "entry"), TABBED],
    ids=["rss", "atom", "tsv"],
)
def test_a_google_feed_imports_as_it_is(content):
    assert "Prices are in KES" in load("products", content).notes[-1]
    assert export("products", "sku", "size", "stock", "price") == [
        ("007", "", "0", "6800.00"),
        ("a", "S", "", "6800.00"),
        ("a", "M", "0", "6800.00"),
    ]
    assert load("products", content).unchanged == 2


def test_a_metafields_heading_is_read_in_any_case():
    load("products", "HANDLE,TITLE,METAL (PRODUCT.METAFIELDS.SHOPIFY.METAL)\na,A,rose-gold\n")
    assert tags_of("a") == {"METAL: rose gold"}


def test_a_sorted_shopify_export_is_the_same_shop():
    load("products", OLD + SHOPIFY)
    before = sorted(export("products", "sku", "title", "size", "colour", "stock", "price"))
    ending, *rows = SHOPIFY.splitlines(True)
    load("products", OLD + ending + "".join(reversed(rows)))
    assert sorted(export("products", "sku", "title", "size", "colour", "stock", "price")) == before


def test_shopify_rows_with_no_title_only_add():
    load("products", OLD + SHOPIFY)
    photo, size = "band,,,,,,,,,,,,,,https://shop.invalid/3.jpg", "band,,,,,,Size,8,,,,shopify,1,9,"
    for rows in (photo, f"{size}\n{photo}"):
        assert not load("products", f"{OLD}\n{rows}\n").losses
    band = Product.objects.get(sku="band")
    assert sorted(band.variants.values_list("size", "stock")) == [("7", 3), ("7.5", 0), ("8", 1)]
    assert band.photos.count() == 3
    assert (
        "what the option is called" in problems("products", f"{OLD}\n{size.replace('Size', '')}")[0]
    )


def test_a_woocommerce_parents_stock_is_not_multiplied():
    rows = "".join(f"variation,r{size},Ring,parent,r,Size,{size}\n" for size in (6, 7, 8))
    header = "Type,SKU,Name,Stock,Parent,Attribute 1 name,Attribute 1 value(s)\n"
    load("products", f"{header}variable,r,Ring,4,,Size,\n{rows}")
    assert export("products", "size", "stock") == [("6", "2"), ("7", "1"), ("8", "1")]


@pytest.mark.parametrize(
    "content",
    [
        "id,title,availability,price\na,A,in stock,5 USD\nb,B,in stock,5 USD\n",
        "Type,SKU,Name,In stock?,Regular price\nsimple,a,A,1,5\nsimple,b,B,1,5\n",
    ],
)
def test_in_stock_with_no_figure_keeps_a_count_and_ends_a_sold_out(content):
    load("products", "sku,title,stock\na,A,3\nb,B,0\n")
    load("products", content)
    assert export("products", "sku", "stock") == [("a", "3"), ("b", "")]


def test_shopifys_inventory_is_summed_over_locations():
    rows = ["7,Shop,2", "7,Depot,2", "7,Stall,Not stocked", "8,Shop,not stocked", "8,Depot,'-1"]
    header = "Handle,Title,Option1 Name,Option1 Value,Location,On hand (current)\n"
    load("products", header + "".join(f"band,Band,Size,{row}\n" for row in rows))
    assert export("products", "size", "stock") == [("7", "4"), ("8", "-1")]


def test_shopifys_main_photo_category_id_and_bare_metafield():
    load(
        "products",
        "URL handle,Title,Product category,Product image URL,Image position,"
        "product.metafields.custom.clasp_type\n"
        "a,,,http://x.invalid/2,2,\na,A,aa-6-9,http://x.invalid/1,1,Lobster\n",
    )
    assert export("products", "category", "image", "tags") == [
        ("", "http://x.invalid/1 | http://x.invalid/2", "Clasp type: Lobster")
    ]


def test_woocommerces_pending_product_and_escapes():
    header = "Type,SKU,Name,Published,Description,Stock,Regular price\n"
    load("products", header + r"simple,a,A,2,One\n\nC:\\new,'-2,5")
    assert export("products", "status", "description", "stock") == [("draft", "One\nC:\\new", "-2")]


def test_the_first_of_googles_product_types_is_the_category():
    types = "Jewelry > Rings," + ",".join(["Sale > Winter > Gifts for everybody on your list"] * 7)
    load("products", f"id\tavailability\tproduct_type\na\tin_stock\t{types}\n")
    assert export("products", "category") == [("Rings",)]
