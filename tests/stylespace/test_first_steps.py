from tests.helpers import load

PRODUCTS = """\
sku,title,category,tags
A,Band,Silver ring,Ring design: Band
B,Signet,Silver ring,
C,Cuff,Bangle,
D,Hoop,Earrings,
"""


def test_a_shop_with_no_history_finishes_its_first_steps(admin):
    load("products", PRODUCTS)
    admin.post("/taxonomy/starter/")
    load("votes", "sku,attribute,tagger,value\nA,Metal,Tia,Silver\n")
    assert "Set up your shop" in admin.get("/").text
    load("members", "member\nM1\n")
    assert "Set up your shop" not in admin.get("/").text


def test_an_imported_scope_does_not_hide_categories_to_merge(admin):
    load("products", PRODUCTS)
    load("taxonomy", "attribute,categories\nRing design,Silver ring\n")
    admin.post("/taxonomy/starter/")
    assert "in particular: Silver ring, Bangle." in admin.get("/taxonomy/").text


def test_an_imported_spelling_of_a_starter_attribute_is_pointed_out(admin):
    load("products", "sku,title,tags\nA,Band,Color: Red; Ring design: Band\n")
    admin.post("/taxonomy/starter/")
    page = admin.get("/taxonomy/").text
    assert "Color and Colour may be one attribute" in page
    assert page.count("may be one attribute") == 1
