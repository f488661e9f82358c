import pytest

from catalog.models import Attribute, Change, Value
from catalog.taxonomy import editing
from recommender.models import Stage
from stylespace.core import bulk
from tagging import proposals, review
from tagging.models import Flag, Proposal, Vote
from tagging.reports import stored, taggers
from tests.helpers import export, finish_short_jobs, load, tags_of
from tests.tagging.conftest import product, value

pytestmark = pytest.mark.usefixtures("shop", "no_sample")
EXPORT = "sku,tags\nC,Metal: Gilt; Stone: Pearl\n"


def attribute(name):
    return Attribute.objects.get(name=name)


@pytest.fixture
def tagged(ann, bea):
    load("products", EXPORT)
    ann.answer("A", {"Metal": "Gold", "Stone": "Opal+Pearl", "Stone colour": "White"})
    bea.answer("A", {"Metal": "Gilt"})
    ann.answer("B", {"Metal": "Gilt", "Stone": "none", "Type": "Huggie"})
    finish_short_jobs()


@pytest.fixture
def change(admin, tagged):
    """Previews a change and makes it. Afterwards, undoing it must bring everything back."""
    before, votes = (
        (export("tags", "sku", "attribute", "value", "status"), export("votes")),
        Vote.objects.count(),
    )

    def make(action, owner, *names, **typed):
        ticked = "".join(f"&value={value(owner, name).pk}" for name in names)
        address = f"/taxonomy/{attribute(owner).pk}/change/?action={action}{ticked}"
        preview, built = admin.get(address).context, Stage.objects.latest("pk").pk
        assert (
            admin.post(address, {"seen": preview["form"]["seen"].value(), **typed}).status_code
            == 302
        )
        finish_short_jobs()
        assert Stage.objects.latest("pk").pk > built
        assert load("products", EXPORT).unchanged == 1
        make.made.append(Change.objects.latest("pk").pk)
        return preview["touched"][:2]

    make.made = []
    yield make
    for pk in reversed(make.made):
        admin.post(f"/changes/{pk}/undo/")
    finish_short_jobs()
    if Vote.objects.count() == votes:
        assert (export("tags", "sku", "attribute", "value", "status"), export("votes")) == before


def test_a_merge_turns_a_dispute_into_agreement(change):
    assert review.waiting()
    assert change("merge", "Metal", "Gilt", to=value("Metal", "Gold").pk)[0] == 2
    assert all("Metal: Gold" in tags_of(sku) for sku in "ABC")
    assert review.waiting() == []
    assert value("Metal", "Gold").synonyms == ["Gilt"]


def test_a_value_moves_with_its_tags_and_its_conditions_and_moves_back(change):
    load("taxonomy", "attribute,kind\nOrganic,several\n")
    assert change("move", "Stone", "Pearl", to=attribute("Organic").pk) == (1, 2)
    assert {"Organic: Pearl", "Stone: Opal", "Stone colour: White"} < tags_of("A")
    assert tags_of("C") == {"Metal: Gilt", "Organic: Pearl"}
    change("move", "Organic", "Pearl", to=attribute("Stone").pk)
    assert tags_of("C") == {"Metal: Gilt", "Stone: Pearl"}


def test_attributes_merge_with_their_votes(change, ann):
    load("taxonomy", "attribute,value\nTone,Gilt\n")
    change("merge", "Metal", to=attribute("Tone").pk)
    assert "Tone: Gilt" in tags_of("B") & tags_of("C")
    assert "B" not in ann.take(9)


def test_a_retired_value_loses_its_tags_until_it_is_restored(change):
    change("retire", "Stone", "Pearl")
    assert tags_of("C") == {"Metal: Gilt"}
    assert change("restore", "Stone", "Pearl") == (1, 2)
    assert tags_of("C") == {"Metal: Gilt", "Stone: Pearl"}


def test_a_split_keeps_the_old_tag_until_it_is_tagged_again(change, ann):
    change("split", "Metal", "Gilt", names="Vermeil, Plated")
    assert "Metal: Gilt" in tags_of("B")
    assert ann.take(9)["B"] == ann.take(9)["C"] == ["Metal"]
    ann.answer("B", {"Metal": "Vermeil"})
    ann.answer("C", {"Metal": "Plated"})
    assert "Metal: Vermeil" in tags_of("B")
    assert "Metal: Plated" in tags_of("C")
    assert load("products", EXPORT).unchanged == 1


def test_an_undone_split_asks_nothing_again(change, admin, ann):
    review.rule(product("C").pk, attribute("Metal"), [value("Metal", "Gilt").pk], admin.person)
    change("split", "Metal", "Gilt", names="Vermeil, Plated")
    assert Flag.objects.get().product == product("C")
    admin.post(f"/changes/{change.made.pop()}/undo/")
    finish_short_jobs()
    assert not Flag.objects.exists()
    assert "B" not in ann.take(9)


def test_undoing_a_second_split_leaves_the_first_ones_flags(change, admin):
    review.rule(product("C").pk, attribute("Metal"), [value("Metal", "Gilt").pk], admin.person)
    for names in ("Gilt, Vermeil", "Gilt, Plated"):
        change("split", "Metal", "Gilt", names=names)
    admin.post(f"/changes/{change.made.pop()}/undo/")
    assert Flag.objects.get().product == product("C")


def test_a_change_to_very_many_products_is_finished_by_a_job(change, monkeypatch):
    monkeypatch.setattr(bulk, "CHUNK", 1)
    change("retire", "Metal")
    assert "Metal" not in {name for (name,) in export("tags", "attribute")}


def test_gold_answers_follow_a_merge(admin, ann, cy, monkeypatch):
    ann.answer("C", {"Metal": "Gilt"})
    review.set_gold(product("C"), True, admin.person)
    monkeypatch.setattr("tagging.queue.claims.FIRST_GOLD", 0)
    cy.take()
    cy.answer("C", {"Metal": "Gold"})
    assert taggers.on_gold() == {cy.person.pk: [0, 1]}
    address = (
        f"/taxonomy/{attribute('Metal').pk}/change/?action=merge&value={value('Metal', 'Gilt').pk}"
    )
    admin.post(
        address,
        {
            "to": value("Metal", "Gold").pk,
            "seen": admin.get(address).context["form"]["seen"].value(),
        },
    )
    assert taggers.on_gold() == {cy.person.pk: [1, 1]}


def test_a_rename_changes_a_label_and_the_second_admin_is_stopped(admin, tagged):
    address = f"/taxonomy/values/{value('Metal', 'Gilt').pk}/"
    seen = admin.get(address).context["form"]["seen"].value()
    admin.post(address, {"name": "Vermeil", "seen": seen})
    assert "Someone else changed this" in admin.post(address, {"name": "Plated", "seen": seen}).text
    assert load("products", EXPORT).unchanged == 1
    assert "Metal: Vermeil" in tags_of("B") & tags_of("C")
    assert not Value.objects.filter(name="Gilt").exists()


def test_an_attribute_is_added_with_a_condition_and_reordered(admin, ann):
    typed = {
        "name": "Cut",
        "kind": "one",
        "values": "Round\nOval",
        "condition": f"value {value('Stone', 'Opal').pk}",
    }
    admin.post("/taxonomy/new/", typed)
    admin.post("/taxonomy/order/", {"step": f"attribute-{attribute('Cut').pk}-up"})
    asked = ann.client.get("/api/v1/tagging/taxonomy/").data["attributes"]
    assert [a["name"] for a in asked] == ["Type", "Metal", "Stone", "Cut", "Stone colour"]
    assert asked[3]["only_if"] == (value("Stone", "Opal").pk,)


def test_proposals_are_grouped_and_accepting_one_starts_its_backfill(admin, ann, bea):
    ann.answer("A", {"Metal": "none", "Stone": "none"})
    ann.answer("C", {"Metal": "Gold", "Stone": "none"})
    for tagger, name in ((ann, "Copper"), (ann, "Copper"), (bea, "coppers")):
        tagger.call(
            "proposals", 204, key="k", kind="value", attribute=attribute("Metal").pk, name=name
        )
    [group] = admin.get("/taxonomy/proposals/").context["groups"]
    assert (len(group.proposals), group.taggers) == (2, ["ann", "bea"])
    admin.post(f"/taxonomy/proposals/{group.first.pk}/", {"name": "Copper"})
    finish_short_jobs()
    assert not Proposal.objects.filter(accepted=None).exists()
    assert (asked := bea.take(9))["A"] == ["Metal"]
    assert "C" not in asked
    bea.answer("A", {"Metal": "Copper"})
    assert export("tags", "value", "status")[0] == ("Copper", "accepted")


def test_a_backfill_ends_when_its_value_is_merged_into_an_older_one(change, admin, ann, bea):
    ann.answer("A", {"Metal": "unsure"})
    add = f"/taxonomy/{attribute('Metal').pk}/new/"
    admin.post(add, {"name": "Golden", "backfill": "on", "synonyms": "Aureate"})
    assert "is a synonym of Golden" in admin.post(add, {"name": "aureate"}).text
    assert len(admin.get("/campaigns/").context["rows"]) == 2
    change("merge", "Metal", "Golden", to=value("Metal", "Gold").pk)
    assert len(admin.get("/campaigns/").context["rows"]) == 1


def test_completeness_counts_only_where_an_attribute_applies(tagged):
    figures = stored.read("completeness").figures
    rings = str(product("A").category_id)
    assert figures[str(attribute("Stone colour").pk)] == {rings: [1, 2]}
    assert rings not in figures[str(attribute("Type").pk)]


def test_after_an_undone_split_new_votes_count_for_the_old_value(change, admin, ann):
    change("split", "Metal", "Gilt", names="Vermeil, Plated")
    ann.take(9)
    ann.answer("B", {"Metal": "Vermeil"})
    ann.answer("B", {"Metal": "withdrawn"})
    assert "Metal: Gilt" in tags_of("B")
    ann.answer("B", {"Metal": "Plated"})
    admin.post(f"/changes/{change.made.pop()}/undo/")
    finish_short_jobs()
    assert "Metal: Gilt" in tags_of("B")


def test_a_no_in_the_grid_does_not_end_a_split_and_conditions_follow_it(change, ann, bea):
    load("taxonomy", "attribute,only_if\nStone colour,Stone: Opal\n")
    change("split", "Stone", "Opal", names="Fire, Black")
    ann.answer("A", {"Stone": "none"}, about="Fire")
    assert "Stone" in bea.take(9)["A"]
    bea.answer("A", {"Stone": "Black"})
    assert {"Stone: Black", "Stone colour: White"} < tags_of("A")


def test_a_product_that_loses_its_only_value_is_asked_again(change, cy):
    change("retire", "Type", "Huggie")
    assert cy.take(9)["B"][0] == "Type"


def test_flags_and_rulings_follow_a_merged_attribute(change, admin):
    review.rule(product("A").pk, attribute("Metal"), [value("Metal", "Gold").pk], admin.person)
    review.flag(product("B"), attribute("Metal"), admin.person, "")
    load("taxonomy", "attribute,value\nTone,Gilt\n")
    change("merge", "Metal", to=attribute("Tone").pk)
    assert review.waiting() == [(product("B").pk, attribute("Tone").pk)]
    review.rule(product("A").pk, attribute("Tone"), None, admin.person)
    assert len(review.waiting()) == 2


def test_an_addition_is_not_undone_from_under_a_merge(change, admin):
    admin.post(f"/taxonomy/{attribute('Metal').pk}/new/", {"name": "Bronze"})
    added = Change.objects.latest("pk")
    change("merge", "Metal", "Gilt", to=value("Metal", "Bronze").pk)
    assert "Undo that first" in admin.post(f"/changes/{added.pk}/undo/", follow=True).text
    assert "Metal: Bronze" in tags_of("B")


def test_a_backfill_sends_a_reviewers_none_to_review_and_is_not_done_at_once(admin, ann):
    ann.answer("A", {"Metal": "none"})
    review.rule(product("C").pk, attribute("Metal"), [], admin.person)
    finish_short_jobs()
    proposals.backfill_value(
        editing.add_value(attribute("Metal"), name="Copper", user=None), admin.person
    )
    assert [flag.product.sku for flag in Flag.objects.all()] == ["C"]
    assert "Working out what to ask" in admin.get("/campaigns/").text
