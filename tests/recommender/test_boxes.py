from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from catalog import products
from catalog.models import Variant
from recommender.boxes import boxes, feedback, suggesting, warnings
from recommender.boxes.feedback import Verdict
from recommender.candidates.lists import candidates_for
from recommender.engine import boxing
from recommender.members import due
from recommender.models import Box, Event
from recommender.space import jobs, snapshot
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.running import finish_owed
from tests.helpers import export, export_text, load
from tests.recommender.conftest import SHELF, contents, member, product

pytestmark = pytest.mark.usefixtures("shelf")


@pytest.fixture
def sam(stylist):
    return stylist.person


def shipped(sam, *skus, code="m"):
    items = [boxes.add(member(code), product(sku), sam) for sku in skus]
    boxes.confirm(items[0].box, sam)
    boxes.ship(items[0].box)
    return items


def units(sku):
    return [(variant.stock, variant.free) for variant in product(sku).variants.all()]


def due_codes():
    return [waiting.code for waiting in due.due()]


def test_a_member_is_due_with_no_open_box_once_her_interval_has_passed(sam):
    ago = f"{timezone.now() - timedelta(days=20):%Y-%m-%d}"
    load("events", f"member,sku,kind,at\nother,pin,received,{ago}\n")
    assert due_codes() == ["m"]
    load("members", "member,interval\nother,20\n")
    boxes.add(member(), product("hoop"), sam)
    assert due_codes() == ["other"]
    load("members", "member,status\nm,paused\nother,cancelled\n")
    assert (due_codes(), units("hoop")) == ([], [(1, 1)])


def test_two_stylists_never_work_on_one_member(sam, admin):
    assert [due.claim_next(who).code for who in (sam, admin.person, sam)] == ["m", "other", "m"]
    with pytest.raises(Refused, match="stylist is working on m"):
        boxes.add(member(), product("hoop"), admin.person)


def test_a_suggestion_puts_wishes_first_mixes_categories_and_keeps_to_her_budget(sam):
    load("members", "member,budget\nm,100\n")
    load(
        "events",
        "member,sku,kind,at\n"
        + "".join(f"m,{sku},wishlisted,2026-05-01\n" for sku in ("ring", "cuff")),
    )
    box = suggesting.suggest(member(), sam)
    assert contents(box) == ["cuff", "pin", "ring7"]
    suggesting.swap(box.items.get(product__sku="cuff"), sam)
    assert "cuff" not in contents(box)
    assert (box.items.count(), units("cuff")) == (3, [(2, 2)])


def test_a_hand_picked_piece_gets_its_warnings_and_its_rank_is_recorded(sam, stylist):
    load("members", "member,exclusions\nm,Metal: Nickel\n")
    load("products", "sku,title,category,tags\ntwin,Hoop,Earrings,Metal: Gold\n")
    load("events", "member,sku,kind,at\nm,hoop,received,2026-05-01\nm,cuff,disliked,2026-05-01\n")
    finish_owed()
    listed = [
        piece.product.sku for piece in stylist.get(member().get_absolute_url()).context["listed"]
    ]
    for sku in ("hoop", "cuff", "pin", "twin"):
        boxes.add(member(), product(sku), sam)
    items = stylist.get(member().get_absolute_url()).context["items"]
    assert [piece.warnings[0] for _, piece in items] == [
        "She has had it",
        "She disliked it",
        "She excludes Nickel",
        "Nearly the same as the Hoop",
    ]
    assert [item.rank for item, _ in items] == [None, None, None, listed.index("twin") + 1]


def test_the_last_unit_is_reserved_until_its_draft_is_abandoned(sam):
    boxes.add(member(), product("hoop"), sam)
    assert ("other", "hoop") not in export("recommendations", "member", "sku")
    with pytest.raises(Refused, match="not on the shelf"):
        boxes.add(member("other"), product("hoop"), sam)
    Box.objects.update(touched_at=timezone.now() - timedelta(hours=25))
    want(boxes.JOB.name)
    finish_owed()
    assert ("other", "hoop") in export("recommendations", "member", "sku")


def test_pieces_go_back_or_leave_and_an_unchanged_figure_brings_none_back(sam):
    hoop, cuff, pin = shipped(sam, "hoop", "cuff", "pin")
    assert load("products", SHELF).changed == 0
    assert units("cuff") == [(2, 1)]
    feedback.give(
        hoop.box,
        {cuff.pk: Verdict("loved", "bought"), pin.pk: Verdict(outcome="written-off")},
        close=True,
    )
    assert load("products", SHELF).changed == 0
    assert (hoop.box.state, units("hoop"), units("cuff"), units("pin")) == (
        "returned",
        [(1, 1)],
        [(1, 1)],
        [(0, 0)],
    )
    load("products", "sku,stock\ncuff,1\n")  # The shop's own system catches up, and then restocks.
    load("products", "sku,stock\ncuff,2\n")
    assert units("cuff") == [(2, 2)]


def test_a_box_kept_whole_closes_by_itself_and_a_correction_undoes_the_sale(sam):
    [hoop] = shipped(sam, "hoop")
    feedback.give(hoop.box, {hoop.pk: Verdict("loved", "bought", "Perfect")})
    assert (hoop.box.state, units("hoop")) == ("kept", [(0, 0)])
    feedback.give(hoop.box, {hoop.pk: Verdict("disliked", "returned", "Too big")})
    assert (hoop.box.state, units("hoop")) == ("returned", [(1, 1)])
    assert export("events", "kind") == [("received",), ("disliked",)]
    assert export("comments", "text") == [("Too big",)]
    assert Event._base_manager.count() == 4


def test_a_box_moves_only_forwards(sam):
    [hoop] = shipped(sam, "hoop")
    for step in ("confirm", "reopen", "ship", "cancel"):
        with pytest.raises(Refused, match="shipped now"):
            boxes.move(hoop.box, sam, step)


def test_the_packing_slip_has_each_piece_and_the_note(sam, stylist):
    box = boxes.add(member(), product("ring"), sam).box
    boxes.confirm(box, sam, "Wear it <daily>")
    page = stylist.get(f"/desk/boxes/{box.pk}/").text
    assert all(part in page for part in ("<td>7</td><td>ring</td>", "$40", "Wear it &lt;daily&gt;"))


def test_drafting_for_all_shares_scarce_stock(stylist):
    load("members", "member,exclusions\nother,Bracelets; Necklaces; Rings\n")
    load("events", "member,sku,kind,at\nm,hoop,wishlisted,2026-05-01\n")
    stylist.post("/desk/drafts/")
    finish_owed()
    assert [contents(box) for box in Box.objects.order_by("member")][1] == ["hoop", "pin"]
    assert Box.objects.get(member=member()).items.count() == 3
    assert not Variant.objects.filter(stock=1, out__gt=1).exists()


def test_a_correction_leaves_alone_what_it_does_not_mention(sam, stylist):
    [cuff] = shipped(sam, "cuff")
    feedback.give(cuff.box, {cuff.pk: Verdict("loved", "bought", "Nice")})
    correction = {"items": [{"item": cuff.pk, "reaction": "liked"}]}
    [item] = stylist.post(
        f"/api/v1/boxes/{cuff.box_id}/feedback/", correction, "application/json"
    ).json()["items"]
    assert (item["reaction"], item["outcome"], item["comment"]) == ("liked", "bought", "Nice")
    assert "passed over" in load("products", "sku,stock\ncuff,2\n").warnings[0].cause


@pytest.mark.parametrize(
    ("kind", "change", "objection"),
    [
        ("members", "member,exclusions\nm,Metal: Gold", "she excludes gold"),
        ("members", "member,sizes\nm,Rings: 6", "size 7 is not hers"),
        ("products", "sku,size,stock\nring,7,0", "not on the shelf"),
        ("products", "sku,status\nring,archived", "not on the shelf"),
    ],
)
def test_a_box_is_not_shipped_past_an_objection_that_came_later(sam, kind, change, objection):
    box = boxes.add(member(), product("ring"), sam).box
    boxes.confirm(box, sam)
    load(kind, change)
    with pytest.raises(Refused, match=objection):
        boxes.ship(box)


def test_a_piece_picked_in_spite_of_a_warning_ships(sam, stylist):
    box = stylist.post(
        "/api/v1/members/m/draft/", {"sku": "ring", "size": "6"}, "application/json"
    ).json()
    assert box["items"][0]["warnings"] == ["Size 6 is not hers"]
    for step in ("confirm", "ship"):
        boxes.move(Box.objects.get(), sam, step)
    assert Box.objects.get().state == "shipped"


def test_unchecked_favourites_do_not_crowd_out_a_suggestion(sam):
    load("products", "sku,title\n" + "".join(f"x{n},Twisted Wire {n}\n" for n in range(120)))
    load("members", "member,exclusions\nm,Metal: Nickel\n")
    load(
        "events",
        "member,sku,kind,at\n"
        + "".join(
            f"m{n or ''},x{k},loved,2026-05-01\n" for n in range(2) for k in range(5 + 110 * n)
        ),
    )
    finish_owed()
    assert suggesting.suggest(member(), sam).items.count() == 3


def buy(sam, sku, code="m"):
    [item] = shipped(sam, sku, code=code)
    feedback.give(item.box, {item.pk: Verdict(None, "bought", None)})


def test_our_own_export_does_not_let_an_old_figure_bring_a_piece_back(sam):
    buy(sam, "hoop")
    assert load("products", export_text("products")).changed == 0
    load("products", SHELF)
    assert units("hoop") == [(0, 0)]


def test_any_new_figure_is_a_restock(sam):
    buy(sam, "cuff")
    buy(sam, "cuff", "other")
    load("products", "sku,stock\ncuff,1\n")
    assert units("cuff") == [(1, 1)]


def test_a_restock_by_hand_is_the_new_figure_to_pass_over(sam):
    buy(sam, "hoop")
    variant = product("hoop").variants.get()
    variant.stock = 10
    products.save(product("hoop"), [variant], "Earrings")
    buy(sam, "hoop", "other")
    load("products", "sku,stock\nhoop,10\n")
    assert units("hoop") == [(9, 9)]


def test_a_sale_that_the_shop_took_off_first_leaves_nothing_below_zero(sam):
    [item] = shipped(sam, "hoop")
    load("products", "sku,stock\nhoop,0\n")
    feedback.give(item.box, {item.pk: Verdict(None, "bought", None)})
    assert units("hoop") == [(0, 0)]


def test_a_stock_list_changes_the_lists_and_keeps_the_snapshot():
    kept = snapshot.current()
    load("products", "sku,stock\nhoop,0\n")
    assert snapshot.current() is kept
    listed = {sku for (sku,) in export("recommendations", "sku")}
    assert {"hoop", "cuff"} & listed == {"cuff"}


def test_a_list_of_one_kind_still_makes_a_box_with_range(sam):
    watches = (f"w{n},Watch {n},Watches,20,Face: Round; Strap: s{n}" for n in range(80))
    load("products", "sku,title,category,price,tags\n" + "\n".join(watches))
    load("events", "member,sku,kind,at\nm,w0,loved,2026-01-01\n")
    finish_owed()
    hers = [c for c in candidates_for([member()], 90)[0] if c.product >= product("w0").pk][:40]
    found = suggesting.shortlist(member(), hers, None, 3)
    assert len({option.category for option in boxing.fill([found.order], found.units)[0]}) > 1


def test_a_few_shared_tags_do_not_make_pieces_nearly_the_same():
    many = "; ".join(f"Trait {n}: Own" for n in range(8))
    rows = [
        *(f"thin{n},,Rings,Metal: Gold" for n in range(2)),
        *(f"bare{n},,Anklets," for n in range(2)),
        "knot,Gold Knot Earrings,Earrings,Metal: Gold",
        "leaf,Gold Leaf Earrings,Earrings,Metal: Gold",
        *(f"plain{n},Gold Anklet,Anklets,Metal: Gold" for n in range(2)),
        *(f"usual{n},Long Pendant,Necklaces," for n in range(4)),
        *(f"full{n},,Brooches,{many}" for n in range(2)),
    ]
    load("products", "sku,title,category,tags\n" + "\n".join(rows))
    finish_owed(only=jobs.FOR_PLACES)
    ids = [product(row.partition(",")[0]).pk for row in rows]
    assert warnings.twins(snapshot.current(), ids, ids, earlier=True) == {ids[-1]: ids[-2]}


def test_newcomers_get_different_boxes_that_lean_on_deep_stock_and_keep_to_a_request(sam):
    rows = (f"n{n},Kind {n % 3},{50 if n < 30 else 1}" for n in range(36))
    load("products", "sku,category,stock\n" + "\n".join(rows))
    load("members", "member\n" + "\n".join(f"new{n}" for n in range(10)))
    load("comments", "member,kind,text\nnew0,request,silver please\n")
    sent = [contents(suggesting.suggest(member(f"new{n}"), sam)) for n in range(10)]
    pieces = [sku for box in sent for sku in box]
    assert "cuff" in sent[0]
    assert len(set(pieces)) >= 15
    assert sum(min(units(sku))[0] == 1 for sku in pieces) <= 3


def test_pieces_with_no_category_count_as_what_their_titles_say_or_as_each_other(sam):
    rows = "a,Pearl Flower Ring\nb,Moon Ring\nc,R Dot\nd,R Star\n"
    load("products", f"sku,title\n{rows}")
    wishes = (f"other,{sku},wishlisted,2026-01-01" for sku in ("band", *"abcd", "cuff"))
    load("events", "member,sku,kind,at\n" + "\n".join(wishes))
    boxed = {item.product.sku for item in suggesting.suggest(member("other"), sam).items.all()}
    assert [len(boxed & kind) for kind in ({"band", "a", "b"}, {"c", "d"}, {"cuff"})] == [1, 1, 1]


def test_a_newcomer_gets_an_unusual_price_only_by_her_budget_or_request(sam):
    rows = (f"n{n},Necklaces,{30 + n},1" for n in range(12))
    own = "watch,Watches,6400,50\nresizing,Services,1,50\n"
    load("products", f"sku,category,price,stock\n{own}" + "\n".join(rows))
    load("members", "member,budget\nasks,\nrich,9000\n" + "\n".join(f"new{n}," for n in range(4)))
    load("comments", "member,kind,text\nasks,request,a watch please\n")
    sent = {sku for n in range(4) for sku in contents(suggesting.suggest(member(f"new{n}"), sam))}
    assert not sent & {"watch", "resizing"}
    for code in ("asks", "rich"):
        assert "watch" in contents(suggesting.suggest(member(code), sam))


def test_the_list_of_boxes_opens_on_a_state_that_has_some(sam, stylist):
    suggesting.suggest(member(), sam)
    assert stylist.get(reverse("boxes")).context["state"] == "draft"
    boxes.confirm(suggesting.suggest(member("other"), sam), sam)
    assert stylist.get(reverse("boxes")).context["state"] == "confirmed"


def test_her_page_reads_her_events_and_her_box_once(sam, stylist, django_assert_max_num_queries):
    suggesting.suggest(member(), sam)
    stylist.get(page := member().get_absolute_url())
    with django_assert_max_num_queries(42) as asked:
        assert "Goes with her box" in stylist.get(page).text
    for table in ("event", "box"):
        assert sum(f'FROM "recommender_{table}" WHERE' in q["sql"] for q in asked) == 1


def test_an_empty_suggestion_says_what_stands_in_its_way(stylist):
    load("taxonomy", "attribute,value\nStone,Garnet\n")
    load("members", "member,exclusions\nm,Stone: Garnet\n")
    with pytest.raises(Refused, match="Stone is not settled: 6 candidates"):
        suggesting.suggest(member(), stylist.person)
