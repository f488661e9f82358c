import numpy as np
import pytest

from catalog import changes
from catalog.duplicates import pairing
from catalog.duplicates.models import Duplicate
from catalog.duplicates.wording import Listing, alike
from catalog.models import Change, Product
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.running import finish_owed
from tests.catalog.pictures import drawn, give
from tests.helpers import Api, export, load

STORY = "A wide cuff hammered by hand from recycled brass, 16 cm around, polished to a soft shine"
CUFF = Listing("Aurelia Gold Cuff", "Acme", STORY, frozenset({"gold"}), pictured=True)
PAGE = "/catalogue/duplicates/"


def found():
    finish_owed(only=["encoding", "duplicates"])
    return export("duplicates", "sku", "duplicate_sku", "photo", "text")


@pytest.mark.parametrize(
    ("edit", "evidence"),
    [
        ({"title": "Copy of AURELIA cuff, gold"}, "text"),
        ({"title": "Aurellia Gold Cuff", "brand": ""}, "text"),
        ({"description": f"{STORY} today"}, "text"),
        ({"description": "", "pictured": False}, "title"),
        ({"description": "Aurelia cuff.", "pictured": False}, "title"),
        ({"description": ""}, None),
        ({"title": "Aurelia Silver Cuff"}, None),
        ({"title": "Aurelia Rose Gold Cuff"}, None),
        ({"description": STORY.replace("16", "18")}, None),
        ({"colours": frozenset({"silver"})}, None),
        ({"brand": "Other"}, None),
    ],
)
def test_a_listing_made_twice_is_told_from_another_colour_or_size(edit, evidence):
    assert alike({1: CUFF, 2: CUFF._replace(**edit)}).get((1, 2)) == evidence


def test_boilerplate_and_blank_listings_are_no_evidence():
    assert not alike(dict.fromkeys(range(5), CUFF))
    assert not alike(dict.fromkeys(range(2), Listing("", "", STORY)))


def test_planted_neighbours_are_found_among_many():
    random = np.random.default_rng(0)
    points = random.normal(size=(3_000, 64))
    points[-100:] = points[:100] + random.normal(0, 0.1, (100, 64))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    near = pairing.close(points, 0.95)
    assert near[:100, 0].tolist() == list(range(2_900, 3_000)) and (near >= 0).sum() == 200


def test_a_third_copy_is_found_but_lookalikes_are_barely_checked(monkeypatch):
    monkeypatch.setattr(pairing, "FEW", 0)
    near = np.array([[1, -1], [0, 2], [1, -1], [4, 5], [3, 5], [4, 3]])
    asked = []

    def check(pairs):
        asked.extend(pairs)
        return [pair for pair in pairs if max(pair) < 3]

    assert pairing.confirmed(near, check) == [(0, 1), (1, 2)]
    assert asked == [(0, 1), (3, 4), (1, 2)]


def test_copies_of_a_photo_are_found_but_not_colourways_or_lookalikes(db, vision):
    load("products", "sku\na\na-small\nb\nb-cropped\nrose\nlookalike\n")
    ring, bar = drawn("ring", "#d4af50"), drawn("bar", "#3050a0")
    give("a", ring)
    give("a-small", ring.resize((210, 280)), quality=75)
    give("b", bar)
    give("b-cropped", bar.crop((15, 5, 295, 380)))
    give("rose", drawn("ring", "#d4a070"))
    give("lookalike", drawn("ring", "#d4af50", seed=1))
    assert found() == [("a", "a-small", "copy", ""), ("b", "b-cropped", "copy", "")]


def test_one_file_is_found_without_the_model_unless_it_is_a_placeholder(db, admin):
    load("products", "sku\n" + "\n".join("abcde"))
    assert found() == []
    for sku in "ab":
        give(sku, drawn("ring", "gold"))
    assert found() == [("a", "b", "file", "")]
    assert "To turn it on" in admin.get(PAGE).text
    for sku in "cde":
        give(sku, drawn("ring", "gold"))
    assert found() == []


@pytest.fixture
def pair(db):
    load("products", f'sku,title,description\na,Cuff,"{STORY}"\nb,Cuff copy,"{STORY}"\n')
    assert found() == [("a", "b", "", "text")]
    return Duplicate.objects.get()


def test_not_duplicates_is_remembered_and_can_be_taken_back(pair, admin, stylist):
    assert "may be a duplicate" in stylist.get(pair.first.get_absolute_url()).text
    admin.post(f"{PAGE}{pair.pk}/")
    want("duplicates")
    assert found() == []
    assert "may be a duplicate" not in stylist.get(pair.first.get_absolute_url()).text
    assert "Put back" in admin.get(f"{PAGE}?dismissed=1").text
    admin.post(f"{PAGE}{pair.pk}/", {"restore": ""})
    assert b"a,b,,text" in admin.get(f"{PAGE}?format=csv").getvalue()


def test_the_api_archives_only_one_and_that_can_be_undone(pair, admin):
    api, address = Api(), f"duplicates/{pair.pk}/"
    api("post", f"{address}archive/", 400, sku="neither")
    api("post", f"{address}archive/", sku="b")
    api("post", f"{address}archive/", 400, sku="a")
    assert found() == [] and Product.objects.get(status="archived").sku == "b"
    changes.undo(Change.objects.get(), admin.person)
    assert api.listed("duplicates/", "text") == ["text"]
    api("put", address, dismissed=True)
    assert api.listed("duplicates/", "id", dismissed=True) == [pair.pk]


def test_the_page_makes_no_query_for_each_pair(pair, admin, django_assert_max_num_queries):
    load("products", "sku,title\n" + "".join(f"p{n},Ring {n // 2}\n" for n in range(20)))
    assert len(found()) == 11
    with django_assert_max_num_queries(9):
        assert admin.get(PAGE).text.count('class="twins"') == 10


def test_one_key_decides_the_top_pair(real_shop, new_page):
    from playwright.sync_api import expect

    real_shop.load("products", "sku,title\na,Luna\nb,Luna\nc,Vega\nd,Vega\n")
    assert len(real_shop.export("duplicates")) == 2
    real_shop.python("from stylespace.core import people; people.invite('admin', ['admin'])")
    real_shop.serve(workers=False)
    page = new_page(real_shop.sign_in_link("admin"))
    page.goto(real_shop.address + PAGE)
    page.keyboard.press("n")
    expect(page.get_by_text("a and b are not duplicates")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("2")
    expect(page.get_by_text("Set Vega to archived")).to_be_visible()
    expect(page.get_by_text("No likely duplicates")).to_be_visible()
