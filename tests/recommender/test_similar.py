import pytest

from catalog.models import Attribute, Category
from recommender.models import MatchRule
from stylespace.core.jobs.running import finish_owed
from tests.helpers import export, load

pytestmark = pytest.mark.django_db

# Made up in the manner of a Shopify fashion export: a colour in several sizes, options in any order.
DRESSES = """\
Handle,Title,Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Inventory Tracker,Variant Inventory Qty,Variant Price
anchor,Silk Wrap Dress,dresses,Size,Small,Color,Black,shopify,1,100
anchor,,,,Medium,,Black,shopify,1,100
twin-red,Silk Wrap Dress,dresses,COLOR,Red,SIZE,Small,shopify,1,100
twin-large,Silk Wrap Dress,dresses,Size,Large,Color,Black,shopify,1,100
twin-sold-out,Silk Wrap Dress,dresses,Size,Small,Color,Black,shopify,0,100
twin-sold-out,,,,Large,,Black,shopify,1,100
twin-crossed,Silk Wrap Dress,dresses,Size,Small,Color,Navy,shopify,1,400
twin-crossed,,,,Large,,Black,shopify,1,400
cousin,Silk Slip Dress,dresses,COLOR,black,SIZE,Medium,shopify,1,100
top,Silk Wrap Top,tops,Size,Small,Color,Black,shopify,1,100
boots,Leather Boots,shoes,Size,38,Color,Black,shopify,1,100
"""


def similar(sku):
    return {
        other: float(score)
        for one, other, score in export("similar", "sku", "similar_sku", "score")
        if one == sku
    }


def rule(**fields):
    return {
        "category": Category.objects.get(name="dresses").pk,
        "alpha": 1,
        "beta": 0.5,
        "price_boost": 0,
        "views_boost": 0,
        "new_boost": 0,
    } | fields


@pytest.fixture
def dresses():
    load("products", DRESSES)
    finish_owed()
    return similar("anchor")


def test_alpha_and_beta_give_the_hand_computed_order(admin, dresses):
    assert dresses["twin-red"] == dresses["twin-crossed"] == 1 > dresses["cousin"] > 0.4
    admin.post(
        "/space/rules/new/",
        rule(
            must="size",
            prefer="colour",
            beta=0.4,
            price_boost=0.1,
            never=Category.objects.get(name="tops").pk,
        ),
    )
    by_hand = {
        "cousin": dresses["cousin"] * 1 * (1 + 0.1),
        "twin-red": 1 * 0.4 * (1 + 0.1),
        "twin-crossed": 1
        * 0.4
        * (1 + 0.1 * 100 / 400),  # Its size and its colour are two variants.
    }
    assert list(similar("anchor")) == list(by_hand)
    assert similar("anchor") == pytest.approx(by_hand, abs=2e-4)
    assert list(similar("top")) == ["boots"]


def test_a_rule_on_an_attribute_previews_without_saving(admin, dresses):
    load("products", "sku,tags\nanchor,Length: Midi\ncousin,Length: Midi\ntwin-red,Length: Maxi\n")
    typed = rule(must=Attribute.objects.get().pk, sku="anchor")
    preview = admin.post("/space/rules/new/", typed, headers={"HX-Request": "true"})
    assert [piece.product.sku for piece in preview.context["similar"]] == ["cousin"]
    assert not MatchRule.objects.exists()


def test_views_and_newness_boost_a_piece(admin, dresses):
    load("events", "member,sku,kind,at\nm,twin-large,viewed,2026-05-01\n")
    load("products", "sku,listed_at\ntwin-red,2026-04-20\n")
    finish_owed()
    admin.post("/space/rules/new/", rule(views_boost=0.5, new_boost=0.2))
    assert list(similar("anchor").items())[:2] == [("twin-large", 1.5), ("twin-red", 1.2)]


def test_words_then_tags_then_behaviour_decide():
    rows = "a,Hammered Moon Cuff\nwords,Hammered Moon Bangle\ntags,Plain Band\nfans,Tiny Stud\nother,Long Chain\n"
    load("products", f"sku,title\n{rows}")
    finish_owed()
    assert next(iter(similar("a"))) == "words"
    alike, unlike = "Metal: Gold; Style: Boho; Scale: Big", "Metal: Tin; Style: Chic; Scale: Big"
    load(
        "products",
        f"sku,tags\na,{alike}\ntags,{alike}\nwords,{unlike}\nfans,Metal: Gold; Style: Boho; Scale: Small\n",
    )
    finish_owed()
    assert next(iter(similar("a"))) == "tags"
    load(
        "events",
        "member,sku,kind,at\n"
        + "".join(f"m{n},{sku},loved,2026-05-01\n" for n in range(300) for sku in ("a", "fans")),
    )
    finish_owed()
    assert next(iter(similar("a"))) == "fans"


def test_a_weight_of_nought_leaves_an_attribute_out(admin):
    load(
        "products",
        "sku,tags\na,Metal: Gold; Style: Boho\nb,Metal: Gold; Style: Chic\nc,Metal: Tin; Style: Boho\nd,Metal: Tin; Style: Chic\n",
    )
    for ignored, nearest in (("Metal", "c"), ("Style", "b")):
        admin.post("/space/dimensions/", {str(Attribute.objects.get(name=ignored).pk): 0})
        finish_owed()
        assert next(iter(similar("a").items())) == (nearest, 1)
