"""The taxonomy, campaigns, review and reports over the API."""

import pytest

from catalog.models import Attribute, Value
from tests.helpers import Api, finish_short_jobs, load, picture, tags_of

VOTES = "sku,attribute,tagger,value\nA,Metal,Ann,Gold\nA,Metal,Bea,Gold\nB,Metal,Ann,Brass\nB,Metal,Bea,Brass\n"


@pytest.fixture
def api(db):
    load("products", "sku,title,category\nA,Cuff,Bracelets\nB,Hoop,Earrings\n")
    load("votes", VOTES)
    finish_short_jobs()
    api = Api()
    api.metal = Attribute.objects.get().pk
    api.gold, api.brass = (Value.objects.get(name=name).pk for name in ("Gold", "Brass"))
    return api


def test_an_attribute_keeps_its_condition_through_a_rename(api):
    made = api(
        "post",
        "attributes/",
        name="Karat",
        kind="one",
        values=["14", "18"],
        condition=[f"value {api.gold}"],
    )
    address = f"attributes/{made['id']}/"
    assert api("patch", address, name="Carat")["condition"] == [f"value {api.gold}"]
    api("patch", address, 400, name="Purity", seen=made["seen"])
    added = api("post", f"{address}values/", name="24", synonyms=["pure"])
    api("post", f"values/{added['id']}/shift/", step=-1)
    assert api.listed(f"{address}values/", "name") == ["14", "24", "18"]


def test_a_value_keeps_its_example_photo_through_an_edit(api):
    [digest] = api.upload(f"values/{api.gold}/examples/", "photo", picture()).json()["examples"]
    assert api("patch", f"values/{api.gold}/", definition="Yellow")["examples"] == [digest]
    api("patch", f"values/{api.brass}/", 400, examples=[digest])


def test_a_preview_counts_what_a_merge_then_changes(api):
    address, plan = (
        f"attributes/{api.metal}/restructure/",
        {"action": "merge", "values": [api.brass]},
    )
    preview = api("post", f"{address}preview/", **plan)
    assert (preview["votes"], preview["products"], tags_of("B")) == (2, 1, {"Metal: Brass"})
    api("post", address, **plan, to=api.gold, seen=preview["seen"])
    assert tags_of("B") == {"Metal: Gold"}


def test_pausing_a_campaign_keeps_its_scope(api):
    made = api("post", "campaigns/", name="Cuffs", products=["A"], attributes=[api.metal])
    paused = api("patch", f"campaigns/{made['id']}/", paused=True, seen=made["seen"])
    assert (paused["products"], paused["attributes"]) == (["A"], [api.metal])
    assert api.listed("campaigns/", "name", paused=True) == ["Cuffs"]


def test_a_flag_waits_until_a_ruling_which_can_be_undone(api):
    Api("tagger", "Ann")("post", "products/A/flags/", attribute=api.metal, note="Too dull.")
    address = f"products/A/review/{api.metal}/"
    assert api.listed("review/", "sku") == ["A"]
    assert api("get", address)["choices"][0]["backers"] == ["Ann", "Bea"]
    ruling = api("post", address, values=[api.brass], seen=0)
    assert (api.listed("review/", "sku"), tags_of("A")) == ([], {"Metal: Brass"})
    assert Api("tagger", "Bea")("get", "tagging/progress/")["differences"][0]["yours"] == "Gold"
    api("delete", f"rulings/{ruling['id']}/")
    api("put", "products/A/gold/", gold=True)
    assert (api.listed("gold/", "sku"), tags_of("A")) == (["A"], {"Metal: Gold"})


def test_a_tagger_sees_a_tag_only_once_she_has_answered(api):
    assert Api("tagger", "Cat").listed("products/A/tags/", "source") == []
    assert Api("tagger", "Ann").listed("products/A/tags/", "source") == ["consensus"]


def test_accepting_a_proposal_adds_its_value(api):
    Api("tagger", "Ann")(
        "post", "tagging/proposals/", key="k", kind="value", attribute=api.metal, name="Tin"
    )
    [proposal] = api.listed("proposals/", "id")
    api("post", f"proposals/{proposal}/accept/")
    assert api.listed(f"attributes/{api.metal}/values/", "name")[-1] == "Tin"
    api("post", f"proposals/{proposal}/close/", 400)


def test_the_reports_give_what_their_job_worked_out(api):
    assert api.listed("reports/agreement/", "alpha") == [1]
    assert api.listed("reports/taggers/", "votes") == [2, 2]
    assert api.listed("reports/completeness/", "answered") == [1, 1]
