"""What holds for the whole API, the tokens page, and the core's endpoints."""

import re

import pytest
from django.contrib.staticfiles import finders
from django.core.cache import cache
from django.test import Client
from playwright.sync_api import expect

from stylespace.core import limits, shop
from stylespace.core.jobs.running import finish_owed
from stylespace.core.models import Token
from tests.helpers import Api, export

pytestmark = pytest.mark.django_db


def test_a_token_is_shown_once_stored_hashed_and_ends_when_revoked(admin):
    page = admin.post("/people/tokens/", {"name": "Web shop", "role": "storefront"})
    [secret], token = re.findall(r"ssp_[\w-]+", page.text), Token.objects.get()
    site = Client(headers={"Authorization": f"Bearer {secret}"})
    assert secret not in str(vars(token)) + admin.get("/people/tokens/").text
    assert site.get("/api/v1/products/").status_code == 403
    admin.post(f"/people/tokens/{token.pk}/revoke/")
    assert site.get("/api/v1/products/").status_code == 401


def test_each_token_has_its_own_rate_limit(monkeypatch):
    cache.clear()
    monkeypatch.setattr(limits, "REQUESTS_A_MINUTE", 2)
    busy, other = Api(), Api()
    answers = [busy.client.get("/api/v1/settings/") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[2]["Retry-After"]) <= 60
    assert other("get", "settings/")["currency"] == "USD"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("[" * 21 + "]" * 21, 400, "nested"),
        ("[" * 100_000, 400, "nested"),
        (" " * limits.JSON_BYTES + "{}", 413, "larger"),
        ('{"name": "\\ud800"}', 400, "Unicode"),
        ("{", 400, "JSON"),
        ("[]", 400, "not valid"),
    ],
    ids=["deep", "bottomless", "large", "surrogate", "broken", "list"],
)
def test_a_body_that_cannot_be_read_is_refused_with_its_cause(body, status, cause):
    response = Api().client.patch("/api/v1/settings/", body, content_type="application/json")
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_errors_from_outside_the_endpoints_are_json_too(monkeypatch):
    api = Api()
    assert api("get", "nowhere/", 404) == {"detail": "Not found."}
    assert api("get", "products/", 400, q="\0") == {"detail": "Bad request."}
    assert list(Client().get("/api/v1/schema/").json()) == ["detail"]
    api.client.raise_request_exception = False
    monkeypatch.setattr(shop, "current", lambda: 1 / 0)
    assert api("get", "settings/", 500) == {"detail": "Internal server error."}


def test_the_reference_page_loads_only_the_sites_own_files(tagger):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', tagger.get("/api/v1/docs/").text)
    assert len(addresses) == 5
    assert all(finders.find(address.removeprefix("/static/")) for address in addresses)


def test_the_reference_page_draws_under_the_content_security_policy(real_shop, new_page):
    real_shop.serve(workers=False)
    real_shop.python("from stylespace.core import people; people.invite('Ada', ['admin'])")
    page = new_page(real_shop.sign_in_link("Ada"))
    page.goto(f"{real_shop.address}/api/v1/docs/")
    page.get_by_role("link", name="storefront", exact=True).click()
    expect(page.get_by_text("/api/v1/storefront/stock/")).to_be_visible()


def test_an_invited_person_is_listed_and_loses_her_token_when_deactivated():
    api = Api()
    invited = api("post", "people/", name="Ada", roles=["tagger"])
    assert Client().get(invited["link"]).status_code == 200
    ada, hers = f"people/{invited['person']['id']}/", Api("tagger", "Ada")
    assert api("patch", ada, roles=["tagger", "stylist"])["roles"] == ["tagger", "stylist"]
    api("put", f"{ada}active/", active=False)
    assert api.listed("people/", "name", active=False) == ["Ada"]
    hers("get", "products/", 401)


def test_settings_are_checked_as_on_the_page():
    api = Api()
    assert list(api("patch", "settings/", 400, currency="Gold")["fields"]) == ["currency"]
    assert api("patch", "settings/", currency="EUR") == {
        "name": "Stylespace",
        "currency": "EUR",
        "box_size": 3,
        "interval": 30,
    }


def test_an_upload_is_written_only_once_it_is_confirmed():
    api = Api()
    sent = api.upload("imports/", "file", b"sku,title\nA,Cuff\nB,Hoop\n", kind="products")
    address = f"imports/{sent.json()['id']}/"
    finish_owed(only=["imports"])
    assert (api("get", address)["report"]["new"], export("products")) == (2, [])
    api("post", f"{address}confirm/")
    finish_owed(only=["imports"])
    lines = api.client.get("/api/v1/exports/products/?only=B", headers={"Accept": "text/csv"})
    assert [line[:6] for line in lines.getvalue().splitlines()[1:]] == [b"B,Hoop"]


def test_a_token_has_its_own_role_and_not_its_owners(admin):
    api = Api("tagger", "admin")
    api("get", "exports/tags/", 403)
    assert "members" not in api.listed("exports/", "name")
