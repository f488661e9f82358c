"""Every role, and no role, on every URL."""

import re
from pathlib import Path

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from stylespace.core import tokens

STAFF = {"admin", "stylist", "tagger"}
ANYONE = STAFF | {"storefront", "nobody"}
OPEN_TO = {
    f"/{path}".replace("//", "/"): set(line.partition(":")[0].split())
    for file in Path(__file__).with_name("doors").glob("*.txt")
    for line in file.read_text().splitlines()
    for path in line.partition(":")[2].split()
}


def all_paths(resolver, start="/"):
    for entry in resolver.url_patterns:
        path = start + re.sub("<[^>]+>", "1", str(entry.pattern))
        yield from all_paths(entry, path) if isinstance(entry, URLResolver) else [path]


def test_no_url_is_missing_from_the_table():
    assert set(all_paths(get_resolver())) == set(OPEN_TO)


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_door_opens_to_its_roles_only(role, sign_in):
    client = sign_in(role, role) if role in STAFF else Client()
    if role == "storefront":
        client = Client(headers={"Authorization": f"Bearer {tokens.issue('site', role)}"})
    for path in sorted(OPEN_TO.keys() - {"/sign-out/"}):
        for method in ("get", "post", "patch", "delete"):
            who = (
                {"admin"} if method != "get" and "admins-write" in OPEN_TO[path] else OPEN_TO[path]
            )
            response = getattr(client, method)(path)
            to_sign_in = response.get("Location", "").startswith("/sign-in/")
            shut = response.status_code in (401, 403) or to_sign_in
            assert shut == who.isdisjoint([role, f"{role}-{method}"]), (
                f"{method} {path}: {response.status_code}"
            )


@pytest.mark.parametrize("name", ["members", "events", "recommendations", "tags"])
def test_taggers_cannot_download_members_or_others_answers(tagger, admin, name):
    assert tagger.get(f"/files/{name}.csv").status_code == 403
    assert admin.get(f"/files/{name}.csv").status_code == 200
