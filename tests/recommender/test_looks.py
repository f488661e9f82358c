import re

import pytest
from playwright.sync_api import expect

from catalog.models import Product
from recommender.boxes import boxes, suggesting
from recommender.looks import outfits, ready, sources
from recommender.looks.models import Outfit
from recommender.space import stages
from stylespace.core.jobs.running import finish_owed
from tests.helpers import Api, export, export_text, load, picture, problems
from tests.recommender.conftest import contents, member, product

KINDS, METALS = ("Rings", "Earrings", "Necklaces"), ("Gold", "Silver")
PRODUCTS = "sku,title,category,tags\n" + "".join(
    f"{kind[0]}{metal[0]}{n},,{kind},Metal: {metal}; Motif: M{n}\n"
    for kind in KINDS
    for metal in METALS
    for n in range(8)
)
# This shop mixes its metals, which closeness alone would never do.
OUTFITS = "outfit,sku\n" + "".join(
    f"{n},R{'GS'[n % 2]}{n // 2 % 7}\n{n},E{'SG'[n % 2]}{n // 14}\n" for n in range(98)
)


def build():
    finish_owed(only=["tags", "style-space", "text-space", "encoding", ready.LOOKS])


@pytest.fixture
def shop(db):
    load("products", PRODUCTS)
    build()


def best(sku, category, count=5):
    rows = export("complements", "sku", "category", "complement_sku")
    return [other for own, kind, other in rows if (own, kind) == (sku, category)][:count]


def metals(skus):
    return {sku[1] for sku in skus}


def test_outfits_import_once_replace_by_name_and_export_again(shop):
    assert load("outfits", "outfit,sku\n=a,RG0\nb,RG1\n=a,EG0\n=a,EG0\nb,NG1\n").new == 2
    assert load("outfits", export_text("outfits")).unchanged == 2
    report = load("outfits", "Outfit,SKU\nb,RG1\nb,ES2\n")
    assert (report.changed, report.losses) == (1, {"piece of an outfit": 1})
    assert export("outfits", "outfit", "sku")[2:] == [("b", "ES2"), ("b", "RG1")]
    assert [look.name for look in ready.all_looks()[:2]] == ["=a", "b"]


def test_bad_outfit_rows_are_named(shop, monkeypatch):
    monkeypatch.setattr("recommender.looks.files.PIECES", 2)
    assert problems("outfits", "outfit,sku\n,RG0\na,nope\nb,RG0\nb,EG0\nb,NG0\n") == [
        "row 2, column “outfit”: It is empty.",
        "row 3, column “sku”: No product has the SKU “nope”. Import the products first.",
        "row 6, column “outfit”: “b” has more than 2 pieces.",
    ]


def test_with_too_few_outfits_it_matches_by_closeness_and_says_so(shop, stylist):
    assert best("RG3", "Necklaces")[0] == "NG3"
    assert metals(best("RS1", "Earrings", 1) + best("RS1", "Necklaces", 1)) == {"S"}
    for path in (product("RG3").get_absolute_url(), "/desk/looks/", "/desk/looks/report/"):
        assert "too few outfits" in stylist.get(path).text
    assert not Api("storefront")("get", "products/RG3/complements/")["learned"]


def test_outfits_teach_it_and_a_new_piece_is_placed_without_learning_again(shop, stylist):
    load("outfits", OUTFITS)
    build()
    assert metals(best("RG7", "Earrings")) == {"S"}
    assert metals(best("ES7", "Rings")) == {"G"}
    report = Api()("get", "looks/report/")
    assert report["learned"]
    assert report["methods"][0]["accuracy"] > report["methods"][1]["accuracy"] + 0.1
    assert "Held-out accuracy" in stylist.get("/desk/looks/report/").text
    assert b"distances" in stylist.get("/desk/looks/report/?format=csv").getvalue()

    before = stages.figures(ready.LOOKS)["inputs"]
    load("products", "sku,category,tags\nRS9,Rings,Metal: Silver\n")
    assert "Too little is known" in Api()("get", "products/RS9/complements/")["note"]
    build()
    assert stages.figures(ready.LOOKS)["inputs"] == before
    assert metals(best("RS9", "Earrings")) == {"G"}


def test_a_product_with_only_a_photo_is_matched_by_its_colour(vision, db, tmp_path):
    shades = {"red": "#c02020", "blue": "#2030c0", "green": "#20a040", "new": "#2434bc"}
    for name, shade in shades.items():
        (tmp_path / f"{name}.jpg").write_bytes(picture(shade))
    rows = "".join(f"{name},{'Rings' * (name != 'new')},{name}.jpg\n" for name in shades)
    load("products", f"sku,category,image\n{rows}", tmp_path)
    finish_owed()
    assert best("new", "Rings")[0] == "blue"


def test_the_api_keeps_to_the_shelf_and_to_her_profile(shop):
    load("products", "sku,stock\nNG3,0\n")
    load("events", "member,sku,kind,at\nm,EG3,received,2026-01-01\n")
    api = Api("storefront")

    def listed(**query):
        groups = api("get", "products/RG3/complements/", **query)["categories"]
        return {group["category"]: [piece["sku"] for piece in group["pieces"]] for group in groups}

    assert listed() == {kind: best("RG3", kind, 10) for kind in KINDS[1:]}
    assert "NG3" not in listed(top=50)["Necklaces"]
    assert listed(category="earrings", top=1) == {"Earrings": ["EG3"]}
    assert "EG3" not in listed(member="m")["Earrings"]
    assert list(listed(beside="EG1")) == ["Necklaces"]
    api("get", "products/RG3/complements/", 400, category="Hats")
    api("get", "products/nope/complements/", 404)
    assert all(len(own) > 1 for own in api.listed("looks/", "skus"))


def test_outfits_are_made_changed_removed_and_put_back_over_the_api(shop):
    api = Api("stylist")
    path = f"outfits/{api('post', 'outfits/', name='Gala', skus=['RG0', 'EG0'])['id']}/"
    assert (
        "Another outfit" in api("post", "outfits/", 400, name="Gala", skus=["RG1", "EG1"])["detail"]
    )
    api("patch", path, 400, skus=["RG0", "RG0"])
    assert api("patch", path, skus=["RG0", "NG0"])["skus"] == ["RG0", "NG0"]
    api("patch", path, removed=True)
    assert not export("outfits")
    assert api.listed("outfits/", "name", removed=True) == ["Gala"]
    api("patch", path, removed=False)
    assert api.listed("outfits/", "name", q="gal") == ["Gala"]


def test_a_refused_outfit_keeps_what_was_chosen(shop, stylist):
    chosen = [product("RG0").pk, product("EG0").pk]
    page = stylist.post("/desk/outfits/new/", {"name": " ", "piece": chosen}).text
    assert "Give the outfit a name" in page
    assert page.count("Take out</button>") == 2


def test_a_comparison_is_asked_once_counts_the_way_it_was_answered_and_can_be_taken_back(shop):
    api = Api("stylist")
    asked = api("get", "comparisons/")["question"]
    for _ in range(2):
        api("post", "comparisons/", **asked, answer="other")
    meant = [product(asked[role]).pk for role in ("anchor", "other", "proposed")]
    assert sources.compared().tolist() == [meant]
    assert api("get", "comparisons/")["question"] != asked
    api("delete", "comparisons/last/")
    assert api("get", "comparisons/")["question"] == asked
    api("post", "comparisons/", 400, anchor="RG0", proposed="EG0", other="NG0", answer="other")


def test_the_answer_taken_back_is_the_one_given_last_even_if_it_replaced_another(db):
    load("products", PRODUCTS)
    api = Api("stylist")
    for anchor, answer in (("RG0", "other"), ("RG1", "other"), ("RG0", "proposed")):
        api("post", "comparisons/", anchor=anchor, proposed="EG0", other="EG1", answer=answer)
    api("delete", "comparisons/last/")
    assert sources.compared()[:, 0].tolist() == [product("RG1").pk]


def test_an_edit_does_not_bring_back_an_outfit_that_was_removed_meanwhile(db):
    load("products", PRODUCTS)
    Api("stylist")("post", "outfits/", name="Gala", skus=["RG0", "EG0"])
    opened = Outfit.objects.get()
    outfits.set_removed(Outfit.objects.get(), True)
    outfits.save(opened, "Ball", opened.products, opened.stylist)
    assert Outfit.objects.values_list("name", "removed").get() == ("Ball", True)


def test_wishes_and_purchases_make_sets_but_not_withdrawn_or_distant_ones(shop):
    done = [
        "RG0,wishlisted,2026-01-01",
        "EG0,wishlisted,2026-01-02",
        "NG0,wishlisted,2026-01-03",
        "EG0,unwishlisted,2026-01-04",
        "RS0,purchased,2026-02-01",
        "ES0,purchased,2026-02-01",
        "NS0,purchased,2026-06-01",
    ]
    load("events", "member,sku,kind,at\n" + "".join(f"m,{row}\n" for row in done))
    skus = dict(Product.objects.values_list("pk", "sku"))
    found = {own.name: [[skus[pk] for pk in one] for one in own.sets] for own in sources.gather()}
    assert found["Wish lists"] == [["RG0", "NG0"]]
    assert found["Bought in one week"] == [["RS0", "ES0"]]


@pytest.mark.parametrize("first", ["RG2", "RS2"])
def test_the_desk_and_the_suggested_box_go_with_what_is_in_it(shop, stylist, first, monkeypatch):
    load("members", "member\nm\n")
    boxes.add(member(), product(first), stylist.person, None)
    page = stylist.get(member().get_absolute_url()).text
    assert f"Add E{first[1:]}" in re.search(r'id="goes-with".*?</section>', page, re.S)[0]
    alike = [own._replace(score=0.5) for own in suggesting.candidates_for([member()], 48)[0]]
    monkeypatch.setattr(suggesting, "candidates_for", lambda members, **_: [alike])
    box = suggesting.suggest(member(), stylist.person)
    assert metals(contents(box)) == {first[1]}
    box.items.exclude(product__sku=first).update(reaction="loved")
    assert [len(own) for own in sources.gather()[1].sets] == [2]


def test_one_category_or_none_gives_no_complements_and_no_error(admin):
    load("products", "sku,category\na,Rings\nb,Rings\n")
    build()
    assert not export("complements")
    assert "No piece of a category" in admin.get(product("a").get_absolute_url()).text
    assert "Nothing to compare" in admin.get("/desk/looks/compare/").text


def test_a_stylist_makes_an_outfit_and_compares_by_keyboard(real_shop, new_page):
    real_shop.load("products", PRODUCTS)
    real_shop.python("from stylespace.core import people; people.invite('Ann', ['stylist'])")
    real_shop.run("rebuild")
    real_shop.serve(workers=False)
    page = new_page(real_shop.sign_in_link("Ann"))
    page.goto(f"{real_shop.address}/desk/outfits/new/")
    page.get_by_label("Search all pieces").fill("RG3")
    page.keyboard.press("Enter")
    page.get_by_label("Add RG3").click()
    page.get_by_label("Add EG3").click()
    page.get_by_label("Add NG3").click()
    page.get_by_label("Take out EG3").click()
    expect(page.get_by_label("Take out EG3")).to_have_count(0)
    page.get_by_label("Its name").fill("<b>Gala</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="<b>Gala</b> Ann")).to_be_visible()
    assert [row["sku"] for row in real_shop.export("outfits")] == ["NG3", "RG3"]
    page.goto(f"{real_shop.address}/desk/looks/compare/")
    page.keyboard.press("2")
    expect(page.get_by_text("You have answered 1")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.get_by_text("You have answered")).to_have_count(0)
