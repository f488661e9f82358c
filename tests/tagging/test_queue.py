from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog.models import Attribute, Category
from stylespace.core.jobs.running import finish_owed
from tagging import review
from tagging.models import Campaign, Claim, Reason, Task, Vote
from tagging.queue import campaigns, claims
from tagging.reports import progress
from tests.helpers import export, finish_short_jobs, load, tags_of
from tests.tagging.conftest import product, value

pytestmark = pytest.mark.usefixtures("shop")
WHOLE = {"Metal": "Gold", "Stone": "none"}


def test_active_products_are_handed_out_to_one_tagger_each(ann, bea):
    assert list(ann.take(2)) == ["A", "B"]
    assert list(bea.take(9)) == ["C"]


def test_a_claim_expires_and_its_holder_is_told(ann, bea):
    ann.take()
    Claim.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert list(bea.take()) == ["A"]
    assert ann.call("next", count=0, have=[product("A").pk])["lost"] == [product("A").pk]


def test_a_closed_page_gives_back_all_but_what_it_has_yet_to_send(ann, bea):
    ann.take(3, page="p")
    ann.call("leave", 204, page="p", have=[product("A").pk])
    assert list(bea.take(3)) == ["B", "C"]


def test_one_vote_is_a_tag_at_once_and_a_retry_counts_once(ann):
    assert ann.answer("A", WHOLE, key="k") == {"counted": True}
    assert tags_of("A") == {"Metal: Gold"}
    ann.answer("A", {"Metal": "Silver"})
    assert ann.answer("A", WHOLE, key="k") == {"counted": False}
    assert tags_of("A") == {"Metal: Silver"}
    assert Vote.objects.count() == 3


def test_a_withdrawn_vote_takes_its_tag_with_it_and_stays_hers(ann, bea):
    ann.answer("A", WHOLE)
    ann.answer("A", dict.fromkeys(WHOLE, "withdrawn"), reopen=True)
    assert (tags_of("A"), Vote.objects.count()) == (set(), 4)
    assert "A" not in bea.take(9)


@pytest.mark.parametrize(
    "answers", [{"Metal": "Gold+Silver"}, {"Stone": "Opal", "Metal": "Gold+Gilt"}]
)
def test_a_bad_ballot_writes_nothing(ann, answers):
    assert "takes one value" in ann.answer("A", answers, status=400)["detail"]
    assert not Vote.objects.exists()


def test_answers_are_refused_under_someone_elses_sign_in(ann, bea):
    bea.call("ballots", 403, key="k", tagger=ann.person.pk, entries=[{"product": product("A").pk}])


def test_the_sample_is_asked_of_someone_else_who_is_told_nothing(ann, bea):
    ann.answer("A", WHOLE)
    assert "A" not in ann.take(9)
    answer = bea.call("next")
    assert answer["items"][0].keys() == {
        "id",
        "sku",
        "suggestions",
        "title",
        "description",
        "category",
        "photos",
        "questions",
    }
    assert "Gold" not in bea.client.get(product("A").get_absolute_url()).text
    bea.answer("A", WHOLE)
    assert set(Vote.objects.values_list("tagger__username", "reason")) == {
        ("ann", Reason.FIRST),
        ("bea", Reason.SAMPLE),
    }
    assert "Gold" in bea.client.get(product("A").get_absolute_url()).text


def test_the_sample_is_about_forty_products_an_attribute(ann):
    rows = range(400)
    load("products", "sku,category\n" + "".join(f"p{n},Rings\n" for n in rows))
    load("votes", "sku,attribute,tagger,value\n" + "".join(f"p{n},Metal,ann,Gold\n" for n in rows))
    finish_short_jobs()
    assert 25 <= Task.objects.filter(first=False).count() <= 55


def test_more_votes_are_asked_only_where_in_doubt(ann, bea, cy):
    for tagger, metal in ((ann, "Gold"), (bea, "Silver")):
        tagger.take()
        tagger.answer("A", {"Metal": metal, "Stone": "none"})
    asked = cy.take()["A"]
    assert "Metal" in asked
    assert "Stone" not in asked
    cy.answer("A", {"Metal": "Gold"})
    assert Vote.objects.latest("pk").reason == Reason.DOUBT
    assert export("agreement", "attribute", "votes") == [("Metal", "2"), ("Stone", "2")]


def test_a_backfill_asks_only_what_was_never_asked(ann, no_sample):
    load("products", "sku,tags\nC,Metal: Gold\n")
    ann.answer("A", WHOLE)
    ann.answer("B", WHOLE | {"Type": "Huggie"})
    ann.answer("C", {"Stone": "none"})
    assert ann.take(9) == {}
    load("taxonomy", "attribute,value,categories\nFringe,Long,Earrings\n")
    finish_short_jobs()
    load("products", "sku,category,tags\nE,Earrings,Metal: Gold; Type: Jacket\n")
    assert ann.take(9) == {"B": ["Fringe"], "E": ["Stone", "Stone colour", "Fringe"]}


def test_a_dependent_question_waits_for_its_condition(ann, no_sample):
    ann.answer("A", {"Metal": "Gold", "Stone": "Opal"})
    assert ann.take()["A"] == ["Type", "Stone colour"]  # Type, should she correct the category.


def test_a_dependent_tag_goes_when_its_condition_is_outvoted(ann, bea, cy):
    ann.answer("A", {"Stone": "Opal", "Stone colour": "White"})
    for tagger in (bea, cy):
        tagger.answer("A", {"Stone": "none"})
    assert tags_of("A") == set()


def test_a_category_from_a_tagger_outlasts_an_import(ann):
    ann.answer("A", {"Type": "Huggie"}, category=Category.objects.get(name="Earrings").pk)
    load("products", "sku,category\nA,Rings\n")
    assert export("products", "category")[0] == ("Earrings",)


def test_a_skipped_product_goes_to_others_until_she_brings_it_back(ann, bea):
    ann.answer("A", {}, skip=True)
    assert list(ann.take(9)) == ["B", "C"]
    assert list(bea.take(9, page="p")) == ["A"]
    bea.call("leave", 204, page="p")
    ann.client.post("/tag/skipped/")
    assert "A" in ann.take(9)


def test_a_campaign_comes_first_with_its_fixed_overlap_and_shows_progress(
    admin, ann, bea, cy, no_sample
):
    metal = Attribute.objects.get(name="Metal").pk
    admin.post(
        "/campaigns/new/",
        {
            "name": "Metals",
            "attributes": metal,
            "products": "c\nB",
            "overlap": 2,
            "seen": admin.get("/campaigns/new/").context["form"]["seen"].value(),
        },
    )
    admin.post("/campaigns/1/pause/", {"paused": "yes"})
    finish_short_jobs()
    for tagger in (ann, bea):
        assert tagger.take() == {"B": ["Metal"]}
        tagger.answer("B", {"Metal": "Gold"})
    assert cy.take(9) == {"C": ["Metal"]}
    row = progress.of_campaigns()[0]
    assert (row.total, row.done, row.hours * 3600) == (2, 1, pytest.approx(4))
    assert row.finish - timezone.now() == pytest.approx(timedelta(days=1), abs=timedelta(minutes=1))


def test_gold_is_mixed_in_and_scored(admin, ann, bea, monkeypatch):
    ann.answer("C", WHOLE)
    admin.post(f"/catalogue/{product('C').pk}/gold/", {"gold": "yes"})
    monkeypatch.setattr(claims, "FIRST_GOLD", 1)
    assert list(bea.take(2)) == ["A", "C", "B"]
    bea.answer("C", {"Metal": "Silver", "Stone": "none"})
    page = bea.client.get("/tag/progress/").context
    assert (page["gold_right"], page["gold_asked"]) == (1, 2)
    assert [(d.hers, d.accepted) for d in page["differences"]] == [("Silver", "Gold")]
    assert tags_of("C") == {"Metal: Gold"}
    assert ("Metal", "0") in export("agreement", "attribute", "products")


def test_the_grid_asks_about_one_value_and_says_nothing_of_the_others(ann, bea, no_sample):
    opal = value("Stone", "Opal").pk
    assert list(ann.take(24, about=opal)) == ["A", "B", "C"]
    ann.answer("A", {"Stone": "Opal"}, about="Opal")
    ann.answer("B", {"Stone": "none"}, about="Opal")
    ann.answer("A", {"Stone": "Pearl"}, about="Pearl")
    assert (tags_of("A"), tags_of("B")) == ({"Stone: Opal", "Stone: Pearl"}, set())
    assert list(ann.take(24, about=opal)) == ["C"]
    assert "Stone" in bea.take(9)["B"]


def test_a_ballots_queries_do_not_grow_with_its_answers(ann, no_sample):
    finish_owed()
    ann.answer("C", WHOLE | {"Type": "Huggie", "Stone colour": "White"})
    ann.answer("D", WHOLE)
    counts = []
    for sku, answers in (
        ("A", {"Metal": "Gold"}),
        ("B", {"Metal": "Gold", "Type": "Huggie", "Stone": "Opal"}),
    ):
        with CaptureQueriesContext(connection) as queries:
            ann.answer(sku, answers)
        asked = [query for query in queries if "advisory" not in query["sql"]]
        counts.append(len(asked) - 2 * len(answers))  # Less this test's own look-ups.
    assert counts == [50, 50]


def test_her_other_tab_gets_other_products_and_a_reload_the_same(ann):
    assert [list(ann.take(page=page)) for page in ("x:1", "y:1", "x:2")] == [["A"], ["B"], ["A"]]


def test_a_tick_in_the_grid_can_be_taken_back(ann):
    ann.answer("A", {"Metal": "Gold"}, about="Gold")
    assert tags_of("A") == {"Metal: Gold"}
    ann.answer("A", {"Metal": "none"}, about="Gold")
    assert tags_of("A") == set()


def test_a_correction_after_a_look_at_the_answers_is_not_blind(ann, bea):
    ann.answer("A", {"Metal": "Gold"})
    bea.take()
    bea.answer("A", {"Metal": "Silver"})
    bea.client.get(product("A").get_absolute_url())
    bea.answer("A", {"Metal": "Gold"})
    assert export("agreement", "agreement") == [("0.000000",)]


def test_a_fixed_overlap_governs_older_campaigns_too(ann, bea):
    campaigns.save(Campaign(name="Once", overlap=1))
    ann.answer("A", WHOLE)
    assert "A" not in bea.take(9)


def test_a_tag_that_no_longer_fits_the_category_goes_to_review(ann, bea):
    ann.answer("B", {"Type": "Huggie"})
    bea.answer("B", {}, category=product("A").category_id)
    assert review.waiting() == [(product("B").pk, value("Type", "Huggie").attribute_id)]
