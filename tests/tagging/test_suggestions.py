"""Suggested tags, from the text to the queue, the reports and bulk acceptance."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from catalog.models import Attribute, Change
from catalog.taxonomy import restructuring
from stylespace.core.jobs.running import finish_owed
from tagging import floor
from tagging.models import Guesses, Reason, Vote
from tagging.queue import campaigns, needs
from tagging.suggestions import accepting, guesses
from tests.catalog.pictures import drawn, give
from tests.helpers import Api, export, load, tags_of
from tests.processes import eventually
from tests.tagging.conftest import TAXONOMY, product, value

WORDS = {"Gold": "sunny", "Silver": "frosty"}
TORN = "The title says “Opal”, but the description “{}”"
BOTH = "“Opal” in the title, “pearls” in the description"


def suggested(sku):
    rows = export("suggestions", "sku", "attribute", "value", "confidence")
    return {(name, said): float(sure) for own, name, said, sure in rows if own == sku}


def stock(*rows):
    load("products", "sku,title,description,category,tags\n" + "\n".join(rows))
    finish_owed()


@pytest.fixture
def taught(db):
    """Eighty pieces whose words tell their metal and category, and three that are unanswered."""
    load("taxonomy", "attribute,value\nMetal,Gold\nMetal,Silver\n")
    metals, kinds = list(WORDS) * 40, [("Rings", "finger")] * 40 + [("Earrings", "lobe")] * 40
    stock(
        *(
            f"t{n},{WORDS[metal]} {word} piece,,{kind},Metal: {metal}"
            for n, (metal, (kind, word)) in enumerate(zip(metals, kinds, strict=True))
        ),
        "sure,sunny finger piece,,Rings,",
        "other,frosty lobe piece,,,",
        "unsure,finger piece,,Rings,",
    )


def test_text_suggests_before_any_tag_and_a_conflict_fills_in_neither(db, no_sample, ann):
    load("taxonomy", TAXONOMY)
    stock(
        'A,Gold-tone huggies,"No glue\nWith pearls. Opal-free.",Earrings,',
        "B,Gold ring,Made of silver,Rings,",
        "C,Gold huggie,,Rings,",
        "D,Plain thing,,Rings,",
        "E,Pearl thing,No two pearls are alike.,Rings,",
    )
    assert set(suggested("A")) == {("Type", "Huggie"), ("Metal", "Gold"), ("Stone", "Pearl")}
    assert all(0.5 < sure < 0.9 for sure in suggested("A").values())
    assert set(suggested("B")) == {("Metal", "Gold"), ("Metal", "Silver")}
    assert set(suggested("C")) == {("Metal", "Gold")}
    assert suggested("D") == {} and suggested("E")["Stone", "Pearl"] > 0.5
    items = {item["sku"]: item["suggestions"] for item in ann.call("next", count=5)["items"]}
    assert next(iter(items)) == "D"
    assert [
        s["evidence"] for s in items["C"] if s["attribute"] == value("Metal", "Gold").attribute_id
    ] == ["“Gold” in the title"]
    [torn] = items["B"]
    assert not torn["prefill"]
    assert torn["evidence"] == "The title says “Gold”, but the description “silver”"


def test_a_category_that_holds_a_value_names_both(db):
    load("taxonomy", TAXONOMY)
    stock("A,Band,,Silver rings,", "B,Band,,Rings,", "C,Cat silver ring,This ring has a cat.,,")
    found = suggested("C")
    assert set(found) == {("Category", "Silver rings"), ("Metal", "Silver")}
    assert min(found.values()) > 0.5


def test_shorthand_a_former_category_and_a_stated_lack_all_speak(db):
    load("taxonomy", TAXONOMY)
    load("taxonomy", "attribute,value,synonyms\nMetal,Gold,GP\nColour,Gold,\nColour,Red,\n")
    stock(
        "A,Wave GP,Stone: None,Huggie earrings,",
        "B,Opal jacket,No stones.,Huggie earrings,",
        "C,Opal wave,Stone: pearl,Earrings,",
        "D,Opal wave,A pair of drops with pearls. Also available in gold.,Red Friday,",
        "E,Wave,,Gold & opal,",
    )
    load("categories", "category,includes\nEarrings,Huggie earrings\n")
    finish_owed()
    assert set(export("suggestions", "sku", "attribute", "value", "evidence")) == {
        ("A", "Type", "Huggie", "“Huggie” in the category"),
        *(("A", name, "Gold", "“GP” in the title") for name in ("Metal", "Colour")),
        ("B", "Type", "Jacket", "“jacket” in the title"),
        *(("D", "Stone", stone, BOTH) for stone in ("Opal", "Pearl")),
        ("A", "Stone", "(none)", "It says “Stone: None”"),
        *(("B", "Stone", side, TORN.format("No stones")) for side in ("Opal", "(none)")),
        *(("C", "Stone", side, TORN.format("pearl")) for side in ("Opal", "Pearl")),
    }
    assert max(suggested("C").values()) < 0.5 < min(suggested("D").values())


@pytest.mark.parametrize(("titled", "stones"), [("Opal", set()), ("Pearl", {("Stone", "Pearl")})])
def test_a_description_pasted_on_pieces_that_it_contradicts_says_nothing(db, titled, stones):
    load("taxonomy", TAXONOMY)
    stock(*(f"p{n},{titled * bool(n)} wave,Stone: pearl,," for n in range(4)))
    assert set(suggested("p0")) == stones


def test_a_single_letter_can_tell_the_category(db):
    stock(
        *(f"p{n},{'RB'[n % 2]} wave,,{('Rings', 'Bangles')[n % 2]}," for n in range(40)),
        "B,B wave,,,",
    )
    assert suggested("B")["Category", "Bangles"] > 0.9


def test_it_learns_and_asks_first_what_it_is_least_sure_of(taught, no_sample, ann):
    assert suggested("sure")["Metal", "Gold"] > 0.9
    assert set(suggested("other")) == {("Category", "Earrings"), ("Metal", "Silver")}
    assert max(suggested("unsure").values()) < 0.8
    assert next(iter(ann.take(3))) == "unsure"
    [category, metal] = Api()("get", "suggestions/")["results"]
    assert (metal["accuracy"], metal["commonest"], metal["examples"]) == (1, 0.5, 80)
    assert category["verdict"] == "Nearly always right"


def test_nothing_is_filled_in_for_a_product_with_no_photo_known_words_or_category(
    db, no_sample, ann
):
    known = (f"p{n},Piece,,Rings,Metal: {'Gold' if n % 9 else 'Silver'}" for n in range(45))
    stock(*known, "new,Gift card,,,")
    [item] = ann.call("next", count=1)["items"]
    assert [s["evidence"] for s in item["suggestions"]] == ["Perhaps Rings", "Perhaps Gold"]
    assert not any(s["prefill"] for s in item["suggestions"])


def test_the_grid_puts_the_likeliest_first(taught, no_sample, ann, bea):
    assert next(iter(ann.take(1, about=value("Metal", "Silver").pk))) == "other"
    assert next(iter(bea.take(1, about=value("Metal", "Gold").pk))) == "sure"


def test_the_blind_sample_gets_no_suggestion_and_a_confirmed_one_is_not_measured(
    taught, ann, bea, monkeypatch
):
    blind = product("unsure").pk
    monkeypatch.setattr(needs, "draw", lambda pk: 0 if pk == blind else 1)
    items = {item["sku"]: item["suggestions"] for item in ann.call("next", count=3)["items"]}
    assert items["sure"] and not items["unsure"]
    opened = {sku: floor.chosen_item(product(sku), ann.person) for sku in ("sure", "unsure")}
    assert [bool(item["suggestions"]) for item in opened.values()] == [True, False]
    for sku in ("sure", "unsure"):
        ann.answer(sku, {"Metal": "Gold"})
    assert dict(Vote.objects.values_list("product__sku", "reason")) == {
        "sure": Reason.SUGGESTED,
        "unsure": Reason.FIRST,
    }
    assert tags_of("sure") == {"Metal: Gold"}
    campaigns.save(campaigns.Campaign(name="Twice", overlap=2))
    finish_owed()
    items = bea.call("next", count=3)["items"]
    assert len(items) == 2
    assert not any(item["suggestions"] for item in items)
    for item in items:
        bea.answer(item["sku"], {"Metal": "Gold"})
    assert export("agreement", "attribute", "products") == [("Metal", "1")]


def test_a_vote_after_seeing_the_suggestion_on_the_product_page_is_not_blind(taught, admin):
    assert "Suggested" in admin.get(product("sure").get_absolute_url()).text
    reply = {
        "attribute": value("Metal", "Gold").attribute_id,
        "values": [value("Metal", "Gold").pk],
    }
    body = {"key": "k", "entries": [{"product": product("sure").pk, "answers": [reply]}]}
    admin.post("/api/v1/tagging/ballots/", body, "application/json")
    assert not Vote.objects.get().measured


def test_a_suggestion_taken_back_and_given_again_is_not_measured(taught, no_sample, ann):
    ann.take(3)
    ann.answer("sure", {"Metal": "Gold"})
    ann.answer("sure", {"Metal": "withdrawn"})
    ann.answer("sure", {"Metal": "Gold"}, chosen=True)
    assert Vote.objects.get(current=True).reason == Reason.SUGGESTED


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda gold: restructuring.split_value(gold, ["Yellow", "Rose"], None),
        lambda gold: restructuring.set_retired([gold], True, None),
        lambda gold: restructuring.move_values([gold], Attribute.objects.get(name="Finish"), None),
    ],
)
def test_pieces_like_those_of_a_withdrawn_value_do_not_get_the_next_best(taught, withdraw):
    load("taxonomy", "attribute,value\nFinish,Matt\n")
    stock("odd,sunny finger piece,,Rings,Metal: Silver")
    withdraw(value("Metal", "Gold"))
    assert Api()("get", "suggestions/doubts/")["results"] == []
    assert ("Metal", "Silver") not in suggested("sure")
    assert suggested("other")["Metal", "Silver"] > 0.9
    assert Api(name="later")("get", "suggestions/doubts/")["results"] == []


def test_bulk_acceptance_is_undone_whole_and_never_learned_from(taught, admin, no_sample, ann):
    metal = value("Metal", "Gold").attribute_id
    assert "Accept up to 2" in admin.get(f"/suggestions/{metal}/").text
    for pk in (metal, 0):
        admin.post(f"/suggestions/{pk}/", {"precision": 95})
    finish_owed()
    accepted = [row for row in export("tags", "sku", "value", "source") if row[2] != "import"]
    assert accepted == [("other", "Silver", "extraction"), ("sure", "Gold", "extraction")]
    assert product("other").category.name == "Earrings"
    assert {pk: own["examples"] for pk, own in guesses.figures().items()} == {0: 82, metal: 80}
    assert list(ann.take(3)) == ["unsure"]
    for change in Change.objects.order_by("-pk")[:2]:
        admin.post(f"/changes/{change.pk}/undo/")
    finish_owed()
    assert (tags_of("sure"), product("other").category) == (set(), None)
    assert len(ann.take(3)) == 3


def test_a_file_or_a_keyword_overrules_what_was_accepted_in_bulk(taught):
    api, silver = Api(), value("Metal", "Silver")
    api("post", f"suggestions/{silver.attribute_id}/accept/", precision=0.95)
    load("products", "sku,tags\nother,Metal: Gold\n")
    product("sure").keywords.create(name="steel", key="steel", value=silver)
    load("products", "sku,tags\nsure,Shape: Round\n")
    assert tags_of("other") == {"Metal: Gold"}
    assert tags_of("sure") == {"Metal: Silver", "Shape: Round"}


def test_the_same_file_again_keeps_a_category_that_was_accepted_in_bulk(taught):
    Api()("post", "suggestions/0/accept/", precision=0.95)
    load("products", "sku,category\nother,\nsure,\n")
    assert (product("other").category.name, product("sure").category) == ("Earrings", None)
    load("products", "sku,category\nother,Rings\n")
    assert product("other").category.name == "Rings"


@pytest.mark.parametrize(("sure", "level"), [(300, 0.8), (10, 0.9)])
def test_the_bar_is_for_the_waiting_guesses_and_not_the_held_out_ones(db, sure, level):
    """Held out, 97% are right from 0.8 up, but only 80% of those below 0.9."""
    figures = {"levels": [[0.8, 1000, 970], [0.9, 850, 850], [0.95, 20, 20], [0.98, 20, 20]]}
    rows = [guesses.of_none(np.arange(50), 0.85), guesses.of_none(50 + np.arange(sure), 0.92)]
    Guesses(1, str(sure), figures, [], guesses.packed(np.concatenate(rows))).save()
    assert accepting.bar_for(1, figures, 0.95).confidence == level


def test_nothing_is_accepted_without_a_measurement(shop):
    stock("A,Gold ring,,Rings,")
    metal = value("Metal", "Gold").attribute_id
    refusal = Api()("post", f"suggestions/{metal}/accept/", 400, precision=0.9)
    assert "30 held-out products" in str(refusal)


def test_a_label_that_a_file_gives_only_where_it_holds_is_not_spread(db):
    stock(*(f"p{n},Piece,,Rings,{'Sale: Yes' * (n < 40)}" for n in range(120)))
    assert export("suggestions") == []


def test_a_doubted_tag_is_listed_until_someone_decides(taught, admin):
    stock("odd,sunny finger piece,,Rings,Metal: Silver")
    [doubt] = Api()("get", "suggestions/doubts/")["results"]
    assert (doubt["sku"], doubt["tagged"], doubt["suggested"]) == ("odd", "Silver", "Gold")
    assert "looks like Gold" in admin.get(product("odd").get_absolute_url()).text
    decision = {"product": product("odd").pk, "attribute": doubt["attribute"], "change": ""}
    assert "is now Gold" in admin.post("/suggestions/doubts/", decision, follow=True).text
    assert tags_of("odd") == {"Metal: Gold"}
    assert "No tag is in doubt" in admin.get("/suggestions/doubts/").text


def test_more_doubted_tags_follow_as_the_surest_are_settled(taught, admin, monkeypatch):
    monkeypatch.setattr("tagging.suggestions.reporting.LISTED", 1)
    stock(*(f"{sku},sunny finger piece,,Rings,Metal: Silver" for sku in ("odd", "odder")))
    api, settled = Api(), set()
    assert "These are the surest 1;" in admin.get("/suggestions/doubts/").text
    assert admin.get("/suggestions/doubts/?format=csv").getvalue().count(b"odd") == 2
    for _ in range(2):
        [doubt] = api("get", "suggestions/doubts/")["results"]
        kept = {"product": product(doubt["sku"]).pk, "attribute": doubt["attribute"]}
        admin.post("/suggestions/doubts/", kept)
        settled.add(doubt["sku"])
    assert settled == {"odd", "odder"}


def test_colours_come_from_the_piece_before_anyone_has_tagged(vision, db, tmp_path):
    load("taxonomy", "attribute,value\nColour,Red\nColour,Blue\nColour,Green\n")
    looks = {"Red": "#b02828", "Blue": "#3565b0", "Green": "#3a8050"}
    for name, behind in zip(looks, ("Blue", "Green", "Red"), strict=True):
        photo, buffer = Image.new("RGB", (200, 200), looks[behind]), io.BytesIO()
        ImageDraw.Draw(photo).ellipse((60, 60, 140, 140), outline=looks[name], width=12)
        photo.save(buffer, "PNG")
        (tmp_path / f"{name}.png").write_bytes(buffer.getvalue())
    load("products", "sku,image\n" + "\n".join(f"{n},{n}.png" for n in looks), tmp_path)
    finish_owed()
    assert export("suggestions", "sku", "value") == [(name, name) for name in sorted(looks)]


def test_a_file_with_a_few_colours_leaves_the_other_pieces_their_suggestions(vision, db):
    load("taxonomy", "attribute,value\nColour,Red\nColour,Blue\n")
    stock(*(f"r{n},,,Rings,Colour: {('Red', 'Blue')[n % 2]}" for n in range(6)))
    stock(*(f"b{n},,,Bars," for n in range(30)))
    for n in range(6):
        give(f"r{n}", drawn("ring", ("#b02828", "#3565b0")[n % 2], seed=n))
    give("b0", drawn("bar", "#3565b0"))
    finish_owed()
    assert suggested("b0")["Colour", "Blue"] > 0.5


def test_titles_that_give_the_answer_do_not_silence_the_photo_of_a_piece_without(vision, db):
    kinds = [("Ring", "ring"), ("Bar", "bar")] * 12
    stock(*(f"p{n},{kind} {n},,{kind}," for n, (kind, _) in enumerate(kinds)), "new,Item 7,,,")
    for n, (_, shape) in enumerate(kinds):
        give(f"p{n}", drawn(shape if n % 7 else "bar", "#b02828", seed=n))
    give("new", drawn("bar", "#b02828", seed=99))
    finish_owed()
    assert suggested("new")["Category", "Bar"] > 0.9


def open_floor(shop, new_page):
    """With one vote for each answer, there is no blind sample to hide suggestions on."""
    shop.python(
        "from stylespace.core import people; people.invite('ann', ['tagger']);"
        "from tagging.queue.campaigns import *; save(Campaign(name='Once', overlap=1))"
    )
    shop.run("rebuild")
    shop.serve(workers=False)
    return new_page(shop.sign_in_link("ann"))


def test_one_key_confirms_and_one_more_corrects(real_shop, new_page):
    real_shop.load("taxonomy", "attribute,value\nMetal,Gold\nMetal,Silver\n")
    real_shop.load("products", "sku,title\na,Gold one\nb,Gold two\n")
    page = open_floor(real_shop, new_page)
    expect(page.locator("#above")).to_contain_text("“Gold” in the title")
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text("Gold two")
    page.keyboard.type("1\n")
    eventually(lambda: len(real_shop.export("votes")) == 2)
    votes = [(row["value"], row["reason"]) for row in real_shop.export("votes")]
    assert votes == [("Gold", "suggested"), ("Silver", "suggested")]


def test_a_long_list_opens_with_the_likeliest_and_digits_can_be_typed(real_shop, new_page):
    lengths = "\n".join(f"Length,{inches} inch" for inches in range(10, 24))
    real_shop.load("taxonomy", f"attribute,value\n{lengths}\n")
    real_shop.load("products", "sku,title,description\na,Chain of 21 inch,It is 22 inch long\n")
    page = open_floor(real_shop, new_page)
    expect(page.locator("#options button").first).to_contain_text("21 inch")
    expect(page.locator("#options button").nth(1)).to_contain_text("22 inch")
    page.keyboard.type("#17\n\n")
    assert eventually(lambda: real_shop.export("votes"))[0]["value"] == "17 inch"


def test_one_mapped_keyword_does_not_teach_that_every_stone_is_that_one(admin):
    load("taxonomy", "attribute,value,kind\nStone,Garnet,several\nStone,Emerald,\nStone,Opal,\n")
    rows = [f"p{n},Piece,{'red' * (n < 26)},{'Stone: Opal' * (n == 99)}" for n in range(100)]
    load("products", "sku,title,keywords,tags\n" + "\n".join([*rows, "green,Emerald piece,,"]))
    load("keywords", "keyword,attribute,value\nred,Stone,Garnet\n")
    finish_owed()
    assert tags_of("p0") == {"Stone: Garnet"}
    assert export("suggestions", "sku", "value") == [("green", "Emerald")]
