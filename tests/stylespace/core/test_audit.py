import csv
import io

import pytest
from django.db import OperationalError
from django.test import Client

from catalog.models import Attribute, Product, Value
from recommender.models import Box, Member
from stylespace.core import people
from stylespace.core.audit import actions
from stylespace.core.audit.watching import Watch
from stylespace.core.models import Entry
from tests.helpers import Api, load
from tests.stylespace.furnishing import ROUTES, api_methods


@pytest.fixture
def api(db):
    load("products", "sku,title,category,tags,stock\nA,Cuff,Bracelets,Metal: Gold,3\n")
    load("members", "member,name\nhers-77,Grace Example\n")
    return Api(name="Robot")


def log(api, **query):
    rows = api("get", "audit/", **query)["results"]
    return [(row["by"], row["action"], row["subject"], row["changes"]) for row in reversed(rows)]


def test_every_write_of_the_api_is_worded_and_every_wording_is_used():
    worded = {asked for asked in actions.by_request() if not asked.startswith("RUN")}
    possible = {
        actions.request_of(method, route): method != "GET" and route.startswith("api/")
        for route, view in ROUTES.items()
        for method in api_methods(view) or ("GET", "POST")
    }
    assert {asked for asked, writes in possible.items() if writes} <= worded <= set(possible)


def test_every_wording_names_fields_that_exist():
    for action in actions.by_request().values():
        first = action.name.partition("{0.")[2].replace("}", ".").partition(".")[0]
        assert all(hasattr(action.model, name) for name in filter(None, [first, *action.parts]))


def test_an_edit_says_who_changed_what_from_what(api, admin):
    api("patch", "products/A/", title="Bangle", variants=[{"stock": 1}])
    admin.post(
        "/settings/", {"name": "Stylespace", "currency": "EUR", "box_size": 3, "interval": 30}
    )
    [(by, _, subject, changes)] = log(api, kind="products")
    assert (by, subject) == ("Robot", "A")
    assert "title: Cuff → Bangle" in changes
    assert "variants" in changes
    assert log(api, kind="settings", person=admin.person.pk) == [
        ("admin", "Changed the settings", "", "currency: USD → EUR")
    ]


def test_each_kind_of_write_is_listed(api):
    metal, gold = Attribute.objects.get().pk, Value.objects.get().pk
    person = api("post", "people/", name="Ann", roles=["tagger"])["person"]["id"]
    api("patch", f"people/{person}/", roles=["stylist"])
    token = api("post", "tokens/", name="Site", role="storefront")["token"]["id"]
    api("delete", f"tokens/{token}/")
    api.upload("imports/", "file", b"sku\nB\n", kind="products")
    api("post", f"attributes/{metal}/values/", name="Brass")
    api("post", f"products/A/review/{metal}/", values=[gold], seen=0)
    api("post", "campaigns/", name="Cuffs", products=["A"], attributes=[metal])
    rule = api("post", "space/rules/", must=["category"])["id"]
    api("patch", "space/tuning/", weights={"0": 2.5})
    box = Box.objects.create(member=Member.objects.get())
    api("post", f"boxes/{box.pk}/", step="cancel")
    assert [row[1:] for row in log(api)] == [
        ("Invited", "Ann", ""),
        ("Changed the roles of", "Ann", "tagger: yes → no; stylist: no → yes"),
        ("Made a token", "Site (storefront)", ""),
        ("Revoked a token", "Site (storefront)", "deleted"),
        ("Uploaded a file", "upload (products)", ""),
        ("Changed the taxonomy", "Added Brass to Metal", ""),
        ("Ruled on", "A: Metal", ""),
        ("Started a campaign", "Cuffs", ""),
        ("Added a match rule", f"Rule {rule}", ""),
        ("Changed the weights", "", "weights"),
        ("Moved a box on", f"Box {box.pk}", "state: draft → cancelled; closed at"),
    ]


def test_what_is_refused_or_only_read_or_very_frequent_is_not_listed(api, admin, tagger):
    api("patch", "products/A/", 400, price="dear")
    admin.post(f"/people/{admin.person.pk}/", {"roles": ["tagger"]})
    admin.post(f"/people/{admin.person.pk}/active/")
    admin.post("/settings/", {})
    tagger.post("/people/invite/", {"name": "Friend", "roles": ["admin"]})
    admin.get("/members/")
    api("post", "events/", member="hers-77", sku="A", kind="liked", key="1")
    assert set(Entry.objects.values_list("action", flat=True)) == {"Signed in"}


def test_erasing_a_member_leaves_who_did_what_and_nothing_of_hers(api, stylist):
    member = Member.objects.get()
    page = f"/members/{member.pk}"
    seen = stylist.get(f"{page}/edit/").context["form"]["seen"].value()
    stylist.post(
        f"{page}/edit/", {"code": "hers-77", "name": "Grace New", "status": "active", "seen": seen}
    )
    api("post", "members/hers-77/notes/", text="Grace likes opals")
    api("get", "members/hers-77/data/")
    stylist.get("/members/?format=csv&q=Grace")
    assert log(api, kind="members")[0] == ("stylist", "Edited the profile of", "hers-77", "name")
    api("delete", "members/hers-77/data/")
    gone = f"erased member no. {member.pk}"
    assert log(api)[-3:] == [
        ("Robot", "Downloaded all data of", gone, ""),
        ("stylist", "Downloaded", "members.csv", ""),
        ("Robot", "Erased", gone, "deleted"),
    ]
    stored = str(list(Entry.objects.values()))
    assert "Grace" not in stored
    assert "hers-77" not in stored


def test_sign_ins_are_listed_without_what_was_typed(api):
    people.set_password(people.invite("Ann", ["tagger"]), "seven opal cuffs")
    ann = Client()
    for name, password in [("my secret", "x"), ("ann", "wrong"), ("ann", "seven opal cuffs")]:
        ann.post("/sign-in/", {"username": name, "password": password})
    ann.post("/sign-out/")
    assert [row[:2] for row in log(api)] == [
        ("Ann", "Was given a wrong password"),
        ("Ann", "Signed in"),
        ("Ann", "Signed out"),
    ]


def test_a_write_without_wording_is_listed_by_its_address(api, monkeypatch):
    monkeypatch.delitem(actions.by_request(), "PATCH api/v1/products/*/")
    api("patch", "products/A/", title="Bangle")
    assert log(api, kind="other") == [("Robot", "PATCH api/v1/products/*/", "", "")]


def test_an_entry_that_cannot_be_saved_does_not_fail_what_was_done(api, monkeypatch, caplog):
    def full(self):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(Watch, "_changes", full)
    api("patch", "products/A/", title="Bangle")
    assert Product.objects.get().title == "Bangle"
    assert "could not be saved" in caplog.text


def test_the_page_goes_back_through_one_persons_entries(admin, stylist, django_assert_num_queries):
    Entry.objects.bulk_create(
        Entry(user=(admin, stylist)[n % 2].person, kind="products", name=n) for n in range(160)
    )
    query = {"person": stylist.person.pk, "kind": "products"}
    with django_assert_num_queries(6):
        first = admin.get("/people/audit/", query).context
    second = admin.get("/people/audit/", query | {"before": first["older"]}).context
    shown = [entry.name for entry in first["entries"] + second["entries"]]
    assert shown == [str(n) for n in range(159, 0, -2)]
    assert not second["older"]
    text = admin.get("/people/audit/", query | {"format": "csv"}).getvalue().decode()
    assert [row["subject"] for row in csv.DictReader(io.StringIO(text))] == shown


def test_commands_are_listed(real_shop):
    real_shop.load("members", "member\nM1\n")
    real_shop.run("import", "members", "file.csv", "--dry-run")
    real_shop.run("export", "members")
    real_shop.run("token", "Site", "--role", "storefront")
    code = "from stylespace.core.models import Entry as E\nfor e in E.objects.order_by('pk'): "
    assert real_shop.python(code + "print(e.via, e.action, e.name)").splitlines() == [
        "command Imported a file file.csv (members)",
        "command Downloaded members",
        "command Made a token Site (storefront)",
    ]
