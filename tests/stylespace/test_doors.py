"""Every role, by session and by token, and no role, on every URL and method."""

from functools import cache
from pathlib import Path

import pytest
from django.contrib import auth
from django.core.handlers.base import BaseHandler
from django.db import transaction
from django.http import HttpResponse, HttpResponseForbidden
from django.test import Client, RequestFactory
from drf_spectacular.generators import SchemaGenerator

from stylespace.core import tokens
from stylespace.core.models import User
from stylespace.core.tables.kinds import EXPORTS
from tests.stylespace.furnishing import ROUTES, api_methods, existing, filled, furnish

STAFF = ("admin", "stylist", "tagger")
READS, WRITES = ("GET", "HEAD"), ("POST", "PUT", "PATCH", "DELETE")
OPEN_TO = {
    f"/{path}".replace("//", "/"): set(line.partition(":")[0].split())
    for file in Path(__file__).with_name("doors").glob("*.txt")
    for line in file.read_text().splitlines()
    for path in line.partition(":")[2].split()
}
EXPORTED_TO = {
    name: who.split()
    for who, names in {
        "admin": "agreement categories comments duplicates events keywords suggestions votes",
        "admin stylist": "clusters complements members outfits products recommendations similar tags themes",
        "admin stylist tagger": "taxonomy",
    }.items()
    for name in names.split()
}


class Visitor:
    """Goes through all the middleware, without the test client's bookkeeping, which costs more."""

    def __init__(self, role, way="", **headers):
        self.role, self.way, self.requests = role, way, RequestFactory(headers=headers)
        self.site = BaseHandler()
        self.site.load_middleware()

    def __repr__(self):
        return f"{self.role} by {self.way}"

    def ask(self, method, path, csrf=True):
        request = self.requests.generic(method, path)
        request._dont_enforce_csrf_checks = csrf
        return self.site.get_response(request)

    def may(self, method, route):
        who = OPEN_TO[filled(route)]
        if "nobody" in who:
            return True
        if self.way == "token" and not route.startswith("api/"):
            return False
        if method not in READS and "admins-write" in who:
            return self.role == "admin"
        return not who.isdisjoint([self.role, f"{self.role}-{method.lower()}"])


def shut(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith(
        "/sign-in/"
    )


@pytest.fixture
def visitors(sign_in, settings, monkeypatch):
    """There are 20,000 requests, so who sent one is looked up once, and no error page is drawn."""
    settings.SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
    everyone = [Visitor("nobody")]
    for role in (*STAFF, "none"):
        session = sign_in(role, role).cookies["sessionid"].value
        everyone.append(Visitor(role, "session", Cookie=f"sessionid={session}"))
    for role in (*STAFF, "storefront"):  # A token has its own role, and never its owner's.
        everyone.append(
            Visitor(role, "token", Authorization=f"Bearer {tokens.issue('admin', role)}")
        )
    accounts = User.objects.in_bulk()
    monkeypatch.setattr(auth.backends.ModelBackend, "get_user", lambda self, pk: accounts[pk])
    monkeypatch.setattr(tokens, "find", cache(tokens.find))
    monkeypatch.setattr(SchemaGenerator, "get_schema", lambda *_, **__: {})
    for status in (403, 404):
        monkeypatch.setattr(
            f"django.conf.urls.handler{status}", lambda *_, s=status, **__: HttpResponse(status=s)
        )
    settings.CSRF_FAILURE_VIEW = lambda request, reason: HttpResponseForbidden("CSRF")
    return everyone


def test_no_url_is_missing_from_the_table():
    assert set(map(filled, ROUTES)) == set(OPEN_TO)
    assert set(EXPORTS) == set(EXPORTED_TO)


@pytest.mark.on_one_database
def test_each_door_opens_to_its_roles_only_where_there_is_nothing_behind_it(visitors):
    wrong = []
    for route in ROUTES.keys() - {"sign-out/"}:
        path = filled(route, "999999")
        for visitor in visitors:
            for method in (*READS, "OPTIONS", *WRITES):
                response = visitor.ask(method, path)
                if shut(response) == visitor.may(method, route) or response.status_code >= 500:
                    wrong.append(f"{visitor}: {method} {path} gave {response.status_code}")
    assert not wrong


def test_each_door_opens_to_its_roles_only_where_the_thing_exists(visitors):
    furnish()
    wrong, absent = [], []
    for route in (route for route in ROUTES if "<" in route):
        path = existing(route)
        for method in api_methods(ROUTES[route]) or ("GET", "POST"):
            for visitor in visitors:
                with transaction.atomic():
                    response = visitor.ask(method, path)
                    transaction.set_rollback(True)
                if shut(response) == visitor.may(method, route) or response.status_code >= 500:
                    wrong.append(f"{visitor}: {method} {path} gave {response.status_code}")
                if response.status_code == 404 and method == "GET" and "token>" not in route:
                    absent.append(path)
    assert not wrong
    assert not absent


def test_each_export_goes_to_its_roles_only(visitors):
    wrong = []
    for name, who in EXPORTED_TO.items():
        for path in (f"/files/{name}.csv", f"/api/v1/exports/{name}/"):
            for visitor in visitors:
                may = visitor.role in who and (visitor.way == "session" or "api" in path)
                if any(shut(visitor.ask(method, path)) == may for method in READS):
                    wrong.append(f"{visitor}: {path}")
    assert not wrong


def test_no_write_by_session_passes_without_the_csrf_token(visitors):
    admin = next(visitor for visitor in visitors if repr(visitor) == "admin by session")
    for route in ROUTES:
        for method in WRITES:
            response = admin.ask(method, filled(route), csrf=False)
            assert (response.status_code, b"CSRF" in response.content) == (403, True), route


def test_a_write_with_the_csrf_token_passes(admin):
    browser = Client(enforce_csrf_checks=True)
    browser.cookies = admin.cookies
    token = {"X-CSRFToken": browser.get("/jobs/").cookies["csrftoken"].value}
    run = "/api/v1/jobs/imports/run/"
    assert (
        browser.post(
            run, {}, "application/json", headers=token | {"Origin": "https://other.example"}
        ).status_code
        == 403
    )
    assert browser.post(run, {}, "application/json", headers=token).status_code == 204
