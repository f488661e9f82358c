import json
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog import tags
from catalog.models import Attribute, Source, Value
from catalog.taxonomy import restructuring
from recommender.boxes import suggesting
from recommender.models import Comment, Event, Member, Showing
from stylespace.core import tokens
from stylespace.core.jobs.running import finish_owed
from stylespace.core.models import Import, Job
from tests.helpers import Api, export, export_text, load, problems
from tests.recommender.conftest import contents, member, product

pytestmark = pytest.mark.usefixtures("shelf")


@pytest.fixture
def storefront(client):
    def call(method, path, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        return client.generic(
            method, f"/api/v1/{path}", json.dumps(body), "application/json", headers=headers
        )

    token = tokens.issue("site", "storefront")
    return call


def offered(storefront, path="members/m/recommendations/"):
    return {piece["sku"]: piece["unchecked"] for piece in storefront("GET", path).json()}


def test_her_profile_binds_every_list_and_marks_what_cannot_be_checked(storefront, stylist):
    load("members", "member,budget,exclusions\nm,80,Earrings; Metal: nickel\n")
    suited = {"ring": [], "cuff": [], "charm": ["Metal is not settled"]}
    assert offered(storefront) == offered(storefront, "products/hoop/similar/?member=m") == suited
    assert {
        sku for who, sku in export("recommendations", "member", "sku") if who == "m"
    } == suited.keys()
    assert offered(storefront, "members/other/recommendations/")["ring"] == [
        "Her size is not known"
    ]
    for query, found in (("q=pin", 0), ("q=pin&all=1", 1), (f"like={product('hoop').pk}", 3)):
        assert len(stylist.get(f"{member().get_absolute_url()}?{query}").context["listed"]) == found


def test_what_cannot_be_checked_is_never_boxed_automatically(stylist):
    load("members", "member,exclusions\nother,Metal: Nickel\n")
    silver = Value.objects.get(name="Silver")
    tags.set_answers(
        Source.CONSENSUS,
        {(product("cuff").pk, silver.attribute_id): tags.Given((silver.pk,), 0.5, True)},
    )
    assert contents(suggesting.suggest(member("other"), stylist.person)) == ["chain", "hoop"]


def test_an_exclusion_follows_a_merge_a_move_and_a_split(storefront):
    load("members", "member,exclusions\nm,Metal: Nickel\n")
    load("taxonomy", "attribute,kind\nAlloy,several\n")
    restructuring.merge_values(
        [Value.objects.get(name="Nickel")], Value.objects.get(name="Silver"), None
    )
    restructuring.move_values(
        [Value.objects.get(name="Silver")], Attribute.objects.get(name="Alloy"), None
    )
    restructuring.split_value(
        Value.objects.get(name="Silver", attribute__name="Alloy"), ["Bright", "Dark"], None
    )
    load("products", "sku,tags\nhoop,Alloy: Dark\n")
    assert offered(storefront).keys() == {"ring", "chain", "charm"}


def test_profiles_export_as_they_import_and_a_typo_is_refused():
    load(
        "members",
        'member,budget,exclusions,status,interval\nm,"80,50",Category: Earrings; Metal: Nickel,Paused,14\n',
    )
    assert load("members", export_text("members")).unchanged == 2
    assert list(export("members")[0].values()) == [
        "m",
        "",
        "Rings: 7",
        "80.50",
        "Category: Earrings; Metal: Nickel",
        "paused",
        "14",
    ]
    assert (
        "No value of Metal is called “Nikel”"
        in problems("members", "member,exclusions\nm,Metal: Nikel\n")[0]
    )


def test_the_profile_form_saves_sizes_and_exclusions(stylist):
    rings, nickel = product("ring").category_id, Value.objects.get(name="Nickel").pk
    stylist.post(
        "/members/new/",
        {"code": "new", "status": "active", f"size-{rings}": "size 6, 7", "excluded": nickel},
    )
    assert export("members", "member", "sizes", "exclusions")[1] == (
        "new",
        "Rings: 6; Rings: 7",
        "Metal: Nickel",
    )
    assert (
        "Another member has the id"
        in stylist.post("/members/new/", {"code": "new", "status": "active"}).text
    )


def test_the_storefront_can_send_everything_twice(storefront):
    event = {"member": "new", "sku": "cuff", "kind": "viewed"}
    comment = {
        "member": "m",
        "kind": "request",
        "text": "Gold, please",
        "at": "2026-05-01T10:00:00Z",
    }
    for _ in range(2):
        assert storefront("POST", "events/", event | {"key": "k"}).status_code == 200
        assert (
            storefront("POST", "events/", [event | {"at": "2026-05-01T10:00:00Z"}] * 2).status_code
            == 200
        )
        assert storefront("PUT", "members/m/wishes/hoop/").status_code == 204
        assert storefront("POST", "comments/", comment).status_code == 200
        assert (
            storefront("POST", "members/", {"member": "new", "sizes": [["Rings", "6"]]}).status_code
            == 200
        )
    assert (Event.objects.count(), Comment.objects.count(), Member.objects.count()) == (3, 1, 3)
    assert storefront("POST", "events/", event).status_code == 400
    assert (
        storefront(
            "POST", "events/", [event | {"key": "a"}, event | {"key": "b", "sku": "?"}]
        ).status_code
        == 400
    )
    assert Event.objects.count() == 3
    assert load("comments", export_text("comments")).unchanged == 1


def test_an_admin_exports_and_erases_all_of_her_data(admin, storefront):
    load("events", "member,sku,kind,at\nm,hoop,loved,2026-05-01\nother,hoop,loved,2026-05-01\n")
    address = member().get_absolute_url()
    admin.post(f"{address}notes/", {"text": "Likes hoops"})
    admin.post(f"{address}notes/", {"text": "Gold", "request": ""})
    suggesting.suggest(member(), admin.person)
    data = admin.get(f"{address}data/").json()
    assert [
        len(data[part])
        for part in ("events", "notes", "comments", "boxes", "pieces", "recommended")
    ] == [1, 1, 1, 1, 3, 1]
    admin.post(f"{address}erase/", {"code": "m"})
    assert (export("members", "member"), Event.objects.count()) == ([("other",)], 1)
    assert not Comment.objects.exists()
    assert not Showing.objects.exists()
    assert len(offered(storefront, "members/other/recommendations/")) == 6


def test_bulk_errors_name_their_rows(storefront):
    event = {"member": "m", "kind": "viewed", "at": "2026-05-01T10:00:00Z"}
    answer = storefront(
        "POST", "events/", [event | {"sku": sku} for sku in ("cuff", "x", "y")]
    ).json()
    assert answer["fields"].keys() == {"1", "2"}
    assert storefront("POST", "members/", {"member": "m", "exclusion": []}).json()["fields"] == {
        "0": {"exclusion": ["No such field."]}
    }


@pytest.mark.parametrize(
    ("typed", "sizes"), [("7, 8", "7; Rings: 8"), ("7,8", "7; Rings: 8"), ("7,5", "7.5")]
)
def test_a_comma_parts_sizes_unless_it_is_a_decimal_one(typed, sizes):
    load("members", f'member,sizes\nm,"Rings: {typed}"\n')
    assert export("members", "sizes")[0] == (f"Rings: {sizes}",)


def test_the_budget_is_held_against_the_price_of_her_size():
    load("products", "sku,size,price\nring,6,40\nring,7,400\n")
    load("members", "member,budget\nm,50\nother,50\n")
    assert [row for row in export("recommendations", "member", "sku") if "ring" in row] == [
        ("other", "ring")
    ]


def test_the_preview_names_an_exclusion_that_would_go():
    load("members", "member,exclusions\nm,Metal: Nickel\n")
    report = load("members", "member,exclusions\nm,\n")
    assert report.changes == [("m", "exclusions: Metal: Nickel → nothing")]
    assert report.losses == {"exclusions": 1}


def test_an_event_from_next_week_is_refused():
    day = timezone.localdate() + timedelta(days=7)
    assert "in the future" in problems("events", f"member,sku,kind,at\nm,hoop,loved,{day}\n")[0]


def test_an_erased_members_name_leaves_the_reports_of_jobs_and_imports(admin):
    load("members", "member,name,budget\nm,Made-up Name,1\n")
    admin.post("/desk/drafts/")
    finish_owed()

    def naming():
        return ["Made-up Name" in str([*model.objects.values()]) for model in (Job, Import)]

    assert naming() == [True, True]
    admin.post(f"{member().get_absolute_url()}erase/", {"code": "m"})
    assert naming() == [False, False]


ERASER = """
from django.conf import settings
from recommender.members.profiles import Member, erase
def traces(): return sum(f.read_bytes().count(b"Quux") for f in settings.DATA_DIR.glob("shop.sq*"))
member = Member.objects.create(code="m", name="Made-up Quux")
before = traces(); erase(member); print(before > 0, traces())
"""


@pytest.mark.on_one_database
def test_an_erased_members_name_leaves_the_database_files(real_shop):
    assert real_shop.python(ERASER) == "True 0"


def test_page_and_api_find_a_name_whatever_its_accents(shelf, stylist):
    api = Api()
    load("members", "member,name\nz1,Zoë O'Brien\nz2,Ann\n")
    api("post", "members/", member="z2", name="ÉLODIE Nguyễn")
    found = {"zoe": ["z1"], "o’brien ZOË": ["z1"], "nguyen élo": ["z2"], "Z2": ["z2"], "%": []}
    for text, codes in found.items():
        assert api.listed("members/", "member", q=text) == codes
        assert [m.code for m in stylist.get("/members/", {"q": text}).context["page"]] == codes


def test_a_key_that_another_event_has_is_refused_and_a_retry_is_not(shelf):
    api, event = Api(), {"member": "m", "sku": "ring", "kind": "liked", "key": "k1"}
    for same in ({}, {}, {"member": "other"}):
        api("post", "events/", **event | same)
    for other in ({"sku": "band"}, {"kind": "loved"}, {"at": "2026-01-01T00:00Z"}):
        assert list(api("post", "events/", 400, **event | other)["fields"]["0"]) == ["key"]
    twice = [event | {"key": key} for key in ("k2", "k3")]
    api.client.post("/api/v1/events/", twice, content_type="application/json")
    assert Event.objects.count() == 4


def test_a_patch_keeps_the_rest_and_faults_are_given_by_field(shelf):
    api = Api()
    seen = api("get", "members/m/")["seen"]
    saved = api("patch", "members/m/", name="Ada", budget=50, seen=seen)
    assert (saved["name"], saved["sizes"]) == ("Ada", [["Rings", "7"]])
    assert (
        "changed" in api.client.patch("/api/v1/members/m/", {"seen": seen}, "application/json").text
    )
    api("patch", "members/m/", exclusions=[["Metal", "Gold"]], seen=saved["seen"])
    bad = {"sizes": [["Rngs", "7"]], "exclusions": [["Metal", "Tin"]]}
    faults = {
        "sizes": ["No category is called “Rngs”."],
        "exclusions": ["No value of Metal is called “Tin”."],
    }
    assert api("patch", "members/m/", 400, **bad)["fields"] == faults
    assert api("post", "members/", 400, member="m", **bad)["fields"] == {"0": faults}
    assert list(api("patch", "members/m/", 400, exclusion=[])["fields"]) == ["exclusion"]
    api("patch", "members/m/", 400, member="other")
