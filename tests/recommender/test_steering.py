"""A request note steers her candidates."""

import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog import categories
from catalog.products import skus_of
from catalog.taxonomy import starter
from recommender.boxes import boxes, suggesting
from recommender.candidates.desk import Desk
from recommender.candidates.lists import STRATEGIES, candidates_for
from recommender.models import Box
from recommender.steering import prices, reading
from tests.helpers import Api, export, export_text, finish_short_jobs, load
from tests.recommender.conftest import contents, member, product

NOTE = "Something gold for a wedding, no hoops"


@pytest.fixture
def shop(db):
    rows = [
        "gold-hoop,Loop,Earrings,20,Metal: Gold; Type: Hoop",
        "untagged,Wedding Hoops,Earrings,20,",
        "band,Wedding Band,Rings,80,Metal: Gold",
        "gold-stud,Dot,Earrings,30,Metal: Gold; Type: Stud",
        "rose,Rose Gold Cuff,Bracelets,30,",
        "love,Love Knot,Rings,30,Metal: Rose gold",
        *(f"silver{n},Plain {n},Necklaces,10,Metal: Silver" for n in range(8)),
    ]
    load("products", "sku,title,category,price,tags\n" + "\n".join(rows))
    load(
        "events", "member,sku,kind,at\nm,silver0,loved,2026-01-01\nother,silver0,loved,2026-01-01\n"
    )
    finish_short_jobs()


def ask(text, at=""):
    load("comments", f'member,kind,text,at\nm,request,"{text}",{at}\n')


def listed(code="m"):
    return [sku for who, sku in export("recommendations", "member", "sku") if who == code]


def chips():
    return Api().listed("members/m/request/", "label")


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_what_she_asks_for_leads_and_what_she_rules_out_is_gone(shop, strategy):
    ask(NOTE)
    [hers, others] = candidates_for([member(), member("other")], strategy=strategy)
    assert [c.product for c in hers[:2]] == [product("band").pk, product("gold-stud").pk]
    assert hers[0].reason.startswith("She asked for gold and wedding. ")
    assert {c.product for c in others} - {c.product for c in hers} == {
        product("gold-hoop").pk,
        product("untagged").pk,
    }
    assert [c.score for c in hers] == sorted((c.score for c in hers), reverse=True)
    assert len({c.product for c in hers}) == len(hers)


def test_each_thing_understood_is_a_chip_that_can_be_removed(shop, stylist):
    ask(NOTE)
    assert chips() == ["gold", "wedding", "no hoops"]
    desk = member().get_absolute_url()
    assert "Remove no hoops" in stylist.get(desk).text
    assert "Her request says no hoops" in stylist.get(f"{desk}?q=loop&all=1").text
    stylist.post(f"{desk}request/", {"remove": "no hoop"})
    assert "Bring back no hoops" in stylist.get(desk).text
    assert "gold-hoop" in listed()[:4]
    Api()("post", "members/m/request/", key="no hoop", removed=False)
    assert "gold-hoop" not in listed()
    Api()("post", "members/m/request/", 400, key="pearls", removed=True)


@pytest.mark.parametrize(
    ("note", "understood"),
    [
        ("I'd love rings or bracelets under $40!", ["no pieces over 40", "rings", "bracelets"]),
        ("Nothing over 25 dollars, silver please", ["no pieces over 25", "silver"]),
        ("under 2 inches 💍", []),
        ("My budget is $39.99", ["no pieces over 39.99"]),
        ("I don't want anything over £45", ["no pieces over 45"]),
        ("Nothing under $50", []),
        ("budget 1, no rings", ["no rings"]),
        ("under $1,000", ["no pieces over 1,000"]),
        ("Quelque chose de doré", []),
    ],
)
def test_notes_as_people_write_them(shop, note, understood):
    ask(note)
    assert chips() == understood
    assert listed()


CEILINGS = {
    "budget 1 triệu": 1_000_000,
    "budget 1,5tr": 1_500_000,
    "budget 500k": 500_000,
    "budget 300k-500k": 500_000,
    "budget is around 2m": 2_000_000,
    "nothing over 500k": 500_000,
    "dưới 500k, no rings": 500_000,
    "under 600.000đ please": 600_000,
    "under 600.000": 600_000,
    "under ₫500,000": 500_000,
    "500 000 VND or less": 500_000,
    "max 1.250,50 €": 1_250.5,
    "under ₹1,00,000": 100_000,
    "nothing under $20 and nothing over $90.": 90,
    "budget 60 - no rings": 60,
    "up to 18k gold": None,
    "14-18k": None,
    "a chain under 1m": None,
    "2 kids under 5": None,
    "keep it under 18 inches": None,
    "budget 1tr5": None,
    "budget 1.2.3": None,
    "I spent $40": None,
}


def test_a_ceiling_is_read_however_its_amount_is_written():
    assert {note: next(prices.ceilings(note), [None])[0] for note in CEILINGS} == CEILINGS


def test_free_tags_count_only_where_they_are_rare_and_nothing_known_differs(shop):
    rows = (f"x{n},Thing,,ring; gold jewelry" for n in range(20))
    own = "drop,Drop,Earrings,silver ring; Metal: Gold\nloose,Loose,,silver ring\n"
    load("products", f"sku,title,category,tags\n{own}" + "\n".join(rows))

    def named(note):
        [wish] = reading.current().read(note)
        return {sku for sku in ("x0", "drop", "loose") if wish.pieces[product(sku).pk]}

    assert named("smth gold") == named("no gold") == {"drop"}
    assert named("no rings") == named("no silver") == {"loose"}


def test_the_desk_names_the_note_when_it_leaves_her_nothing(shop, stylist):
    ask("no rings, earrings, necklaces or bracelets")
    desk = member().get_absolute_url()
    assert "would suit her: “no rings”, “no earrings”," in stylist.get(desk).text
    load("members", "member,budget\nm,1\n")
    assert "Nothing on the shelf suits her profile" in stylist.get(desk).text


CHATTY = {
    "I love my gold ring but I’d like to try silver now": ["silver"],
    "I loved the gold hoops, more like that please": ["gold", "hoops"],
    "The hoops were too heavy": [],
    "Hoops aren't really my thing, studs please": ["no hoops", "studs"],
    "Gold doesn't suit me. Silver does": ["no gold", "silver"],
    "Silver makes my skin itch": ["no silver"],
    "Rings? No thanks.": ["no rings"],
    "Rings, no hoops": ["rings", "no hoops"],
    "Please stop sending rings": ["no rings"],
    "less gold, more silver": ["no gold", "silver"],
    "I already have lots of necklaces": ["no necklaces"],
    "No hoops - gold please": ["no hoops", "gold"],
    "Please don't send me any more of those really big hoops": ["no hoops"],
    "I don't like hoops, studs and rings are great": ["no hoops", "studs", "rings"],
    "I don't have any bracelets yet": ["bracelets"],
    "I wouldn't say no to gold": ["gold"],
    "I can't stop wearing hoops": ["hoops"],
    "I couldn't be happier with the studs": ["studs"],
    "I'd love my next box to have gold hoops": ["gold", "hoops"],
    "I like my rings in silver": ["rings", "silver"],
    "Rings are a no for me": ["no rings"],
    "Anything but silver": ["no silver"],
    "I would rather have studs than hoops": ["studs"],
    "I'd rather get silver than gold hoops or rings, no necklaces": ["silver", "no necklaces"],
    "I like studs more than hoops": ["studs"],
    "I'd take studs over big hoops": ["studs"],
    "I prefer gold to silver no hoops": ["gold", "no hoops"],
    "Studs rather than hoops": ["studs", "no hoops"],
}


def test_a_no_is_heard_in_its_many_forms_and_only_then(shop):
    read = reading.current().read
    assert {note: [wish.label for wish in read(note)] for note in CHATTY} == CHATTY


def test_made_up_notes_with_and_without_punctuation_are_understood(db):
    starter.load()
    kinds = "Rings Necklaces Earrings Bracelets Brooches Anklets Watches".split()
    titles = ["Wedding Band", "Long Chain", "Dot", "Cuff", "Snake Pin", "x", "Summer Jewelry"]
    rows = (f"{kind},{title},{kind}" for kind, title in zip(kinds, titles, strict=True))
    load("products", "sku,title,category\n" + "\n".join(rows))
    with Path(__file__).with_name("request_notes.csv").open(encoding="utf-8") as file:
        notes = {row["note"]: row["understood"] for row in csv.DictReader(file)}
    read = reading.current().read
    assert {n: " ".join("+-"[w.denied] + w.name for w in read(n)) for n in notes} == notes

    @given(st.lists(st.sampled_from(" ".join(notes).split()) | st.text(max_size=3)).map(" ".join))
    def any_note_can_be_read(note):
        assert all(wish.name and wish.pieces.dtype == bool for wish in read(note))

    any_note_can_be_read()


def test_a_no_rules_out_only_the_pieces_that_its_whole_phrase_names(shop):
    ruled_out = {
        "no hoops gold please": {"gold-hoop", "untagged"},
        "no gold earrings": {"gold-hoop", "gold-stud"},
        "no gold or rose gold rings": {"band", "love"},
        "no earrings except studs": {"gold-hoop", "untagged"},
        "no long necklaces": set(),
    }
    for note, skus in ruled_out.items():
        [no] = [wish for wish in reading.current().read(note) if wish.denied]
        assert set(no.pieces.nonzero()[0]) == {product(sku).pk for sku in skus}, note


def test_a_suggested_box_keeps_the_no_even_against_her_wish_list(shop, stylist):
    load("events", "member,sku,kind,at\nm,gold-hoop,wishlisted,2026-01-02\n")
    ask(NOTE)
    suggesting.suggest(member(), stylist.person)
    boxed = contents(boxes.open_box(member()))
    assert "band" in boxed
    assert "gold-hoop" not in boxed


@pytest.mark.parametrize(
    ("note", "said"), [("No silver", ["Metal is not settled"]), ("No studs", [])]
)
def test_a_no_holds_back_untagged_pieces_once_most_are_tagged(shop, note, said):
    ask(note)
    piece = product("rose")
    assert Desk(member()).fit.check([piece])[piece.pk].unchecked == said


def test_a_no_follows_a_new_title_and_holds_back_a_piece_with_no_category(shop):
    ask("No hoops and no bracelets")
    assert "love" in listed()
    Api()("patch", "products/love/", title="Love Hoops")
    assert "love" not in listed()
    load("products", "sku\nbare\n")
    [check] = Desk(member()).fit.check([product("bare")]).values()
    assert "It has no category" in check.unchecked


def test_a_box_answers_her_wishes_and_a_new_note_replaces_the_old(shop):
    ask(NOTE)
    Box.objects.create(member=member(), state="closed", shipped_at="2100-01-01T00:00Z")
    assert not any("asked for" in c.reason for c in candidates_for([member()])[0])
    assert "gold-hoop" not in listed()
    ask("no rings")
    assert "gold-hoop" in listed()
    assert "band" not in listed()


def test_a_no_rules_out_titles_and_free_tags_that_have_accents(db):
    rows = "a,Appliqué Cuff,\nb,Band,Appliqué\nc,Chain,\nd,Crème Drop,\ne,Dot,\n"
    load("products", f"sku,title,tags\n{rows}")
    for note in ("No appliqué", "no applique"):
        [wish] = reading.current().read(note)
        assert wish.denied
        assert wish.pieces.nonzero()[0].tolist() == [product("a").pk, product("b").pk]


@pytest.mark.parametrize("merged", ["never", "after the import", "before the import", "twice"])
@pytest.mark.parametrize("starter_taxonomy", [False, True])
def test_a_narrower_category_is_known_even_after_a_merge(admin, merged, starter_taxonomy):
    pieces = "sku,title,category\nh,Ava,Ear hoop\ns,Bea,Ear stud\ne,Cleo,Earrings\nr,Dia,Rings\n"
    if starter_taxonomy:
        starter.load()
    merge = "category,includes\nEarrings,Ear hoop; Ear stud\n"
    steps = {
        "never": [pieces],
        "after the import": [pieces, merge],
        "before the import": [merge, pieces],
        "twice": [pieces, "category,includes\nEar stuff,Ear hoop\n", merge[:-1] + "; Ear stuff"],
    }
    for text in steps[merged]:
        load("products" if text == pieces else "categories", text)

    def meant(note):
        [wish] = reading.current().read(note)
        return set(skus_of(np.flatnonzero(wish.pieces).tolist()).values())

    assert meant("no hoops") == meant("no ear hoops") == {"h"}
    assert meant("ear studs please") == {"s"}
    assert meant("no earrings") == ({"e"} if merged == "never" else {"h", "s", "e"})
    assert [p.sku for p in admin.get("/catalogue/?q=hoop").context["page"]] == ["h"]
    assert load("products", pieces).unchanged == 4
    assert load("products", export_text("products")).unchanged == 4
    categories.assign([product("h").pk], "Rings", None)
    assert not admin.get("/catalogue/?q=hoop").context["page"]
