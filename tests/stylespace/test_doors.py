"""Every role, and no role, on every URL."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from stylespace.core import tokens

ADMIN, STYLIST, TAGGER, STOREFRONT = (
    {"admin"},
    {"admin", "stylist"},
    {"admin", "tagger"},
    {"storefront"},
)
STAFF = STYLIST | TAGGER
ANYONE = STAFF | STOREFRONT | {"nobody"}


def api(paths):
    return " ".join(f"api/v1/{path}" for path in paths.split())


DOORS = {
    "health/ sign-in/ sign-out/ sign-in/1/1/ welcome/1/ password/1/1/": ANYONE,
    "/ password/ files/1.csv catalogue/ catalogue/1/ photos/1/1.webp taxonomy/ taxonomy/1/": STAFF,
    "people/ people/invite/ people/1/ people/1/reset/ people/1/active/ settings/": ADMIN,
    "jobs/ jobs/1/run/ files/ files/imports/1/ files/imports/1/decide/": ADMIN,
    "catalogue/change/ catalogue/new/ catalogue/1/edit/ catalogue/1/photos/": ADMIN,
    "catalogue/photos/ catalogue/photos/1/ catalogue/keywords/ changes/ changes/1/undo/": ADMIN,
    "catalogue/categories/ catalogue/categories/1/": ADMIN,
    "taxonomy/starter/ taxonomy/new/ taxonomy/1/edit/ taxonomy/1/new/ taxonomy/values/1/": ADMIN,
    "tag/ tag/1/ tag/grid/ tag/skipped/ tag/progress/ api/v1/tagging/taxonomy/": TAGGER,
    "api/v1/tagging/next/ api/v1/tagging/leave/ api/v1/tagging/ballots/ api/v1/tagging/proposals/": TAGGER,
    "catalogue/1/flag/": STAFF,
    "campaigns/ campaigns/new/ campaigns/1/ campaigns/1/pause/ catalogue/1/gold/": ADMIN,
    "review/ review/1/1/ review/rulings/1/undo/ agreement/ agreement/1/ agreement/taggers/": ADMIN,
    "taxonomy/order/ taxonomy/completeness/ taxonomy/proposals/ taxonomy/proposals/1/ taxonomy/1/change/": ADMIN,
    "members/ members/1/ space/ space/tiles/1/ space/clusters/": STYLIST,
    "space/dimensions/ space/rules/ space/rules/new/ space/rules/1/ space/evaluation/": ADMIN,
    "api/v1/members/1/recommendations/ api/v1/products/1/similar/": STYLIST | STOREFRONT,
    "desk/ desk/next/ desk/drafts/ desk/boxes/ desk/boxes/1/ desk/boxes/1/move/ desk/results/": STYLIST,
    "members/new/ members/1/box/ members/1/history/ members/1/edit/ members/1/notes/": STYLIST,
    "members/1/data/ members/1/erase/ api/v1/members/1/data/": ADMIN,
    "api/v1/members/1/ api/v1/members/1/notes/ api/v1/members/1/claim/ api/v1/members/1/draft/": STYLIST,
    "api/v1/desk/next/ api/v1/desk/drafts/ api/v1/desk/results/": STYLIST,
    "api/v1/boxes/ api/v1/boxes/1/ api/v1/boxes/1/feedback/ api/v1/boxes/items/1/": STYLIST,
    "api/v1/members/1/wishes/1/": STYLIST | STOREFRONT,
    "api/v1/members/ api/v1/events/ api/v1/comments/": STYLIST | {"storefront post"},
    "api/v1/schema/ api/v1/docs/": STAFF | STOREFRONT,
    "people/tokens/ people/tokens/1/revoke/": ADMIN,
    api("people/ people/1/ people/1/reset/ people/1/active/ tokens/ tokens/1/ settings/"): ADMIN,
    api(
        "jobs/ jobs/1/run/ imports/ imports/1/ imports/1/check/ imports/1/confirm/ imports/1/resume/"
    ): ADMIN,
    api(
        "exports/ exports/1/ products/ products/1/ catalogue/facets/ photos/1/1.webp categories/"
    ): STAFF,
    api(
        "products/1/photos/ photos/ photos/fetch/ photos/1/ photos/1/main/ catalogue/status/ catalogue/category/"
    ): ADMIN,
    api(
        "categories/1/ categories/merge/ keywords/ keywords/map/ keywords/unmap/ changes/ changes/1/undo/"
    ): ADMIN,
    api("storefront/products/ storefront/stock/"): ADMIN | STOREFRONT,
    api("attributes/ attributes/1/ attributes/1/values/ products/1/tags/ products/1/flags/"): STAFF,
    api(
        "attributes/starter/ attributes/1/shift/ attributes/1/restructure/ attributes/1/restructure/preview/"
    ): ADMIN,
    api(
        "values/1/ values/1/shift/ values/1/examples/ campaigns/ campaigns/1/ gold/ products/1/gold/"
    ): ADMIN,
    api(
        "review/ products/1/review/1/ rulings/1/ proposals/ proposals/1/accept/ proposals/1/close/"
    ): ADMIN,
    api("reports/agreement/ reports/taggers/ reports/pairs/ reports/completeness/"): ADMIN,
    api("tagging/progress/ tagging/skipped/ tagging/products/1/"): TAGGER,
    api("space/clusters/ space/dendrogram/ space/map/"): STYLIST,
    api("space/tuning/ space/rules/ space/rules/1/ space/rules/preview/ space/evaluation/"): ADMIN,
}
ONLY_ADMINS_WRITE = api(
    "products/ products/1/ attributes/ attributes/1/ attributes/1/values/"
).split()
OPEN_TO = {
    f"/{path}".replace("//", "/"): who for paths, who in DOORS.items() for path in paths.split()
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
            who = ADMIN if method != "get" and path[1:] in ONLY_ADMINS_WRITE else OPEN_TO[path]
            response = getattr(client, method)(path)
            to_sign_in = response.get("Location", "").startswith("/sign-in/")
            shut = response.status_code in (401, 403) or to_sign_in
            assert shut == who.isdisjoint([role, f"{role} {method}"]), (
                f"{method} {path}: {response.status_code}"
            )


@pytest.mark.parametrize("name", ["members", "events", "recommendations", "tags"])
def test_taggers_cannot_download_members_or_others_answers(tagger, admin, name):
    assert tagger.get(f"/files/{name}.csv").status_code == 403
    assert admin.get(f"/files/{name}.csv").status_code == 200
