import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.test import Client

from stylespace.core import links, people, tokens
from stylespace.core.errors import Refused
from stylespace.core.models import Token

PASSWORD = {"new_password1": "seven opal cuffs", "new_password2": "seven opal cuffs"}


def link_on(response):
    return re.search(r'value="http://testserver([^"]+)"', response.text)[1]


@pytest.fixture
def invited(admin):
    return link_on(
        admin.post("/people/invite/", {"name": "Newcomer", "roles": ["tagger", "stylist"]})
    )


def signed_in(client):
    return client.get("/catalogue/").status_code == 200


def test_an_invitation_works_once(invited, client):
    client.post(invited, PASSWORD)
    assert signed_in(client)
    assert Client().post(invited, PASSWORD).status_code == 404


def test_an_invitation_expires(invited, client, monkeypatch):
    later = datetime.now() + timedelta(days=4)  # noqa: DTZ005
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda self: later)
    assert client.get(invited).status_code == 404


def test_an_invitation_is_no_sign_in_link(invited, client):
    client.get(invited.replace("/password/", "/sign-in/"))
    assert not signed_in(client)


def test_a_name_signs_in_whatever_its_case(invited, client):
    Client().post(invited, PASSWORD)
    client.post("/sign-in/", {"username": "NEWCOMER", "password": PASSWORD["new_password1"]})
    assert signed_in(client)


def test_guessing_locks_out_that_name_only(invited, client):
    Client().post(invited, PASSWORD)
    for guess in range(10):
        client.post("/sign-in/", {"username": ["newcomer", "NEWCOMER"][guess % 2], "password": "x"})
    right = {"username": "Newcomer", "password": PASSWORD["new_password1"]}
    assert client.post("/sign-in/", right).status_code == 429
    assert client.post("/sign-in/", {"username": "admin", "password": "x"}).status_code == 200


def test_a_reset_ends_her_sessions(admin, tagger):
    link = link_on(admin.post(f"/people/{tagger.person.pk}/reset/"))
    assert not signed_in(tagger)
    tagger.post(link, PASSWORD)
    assert signed_in(tagger)


def test_deactivating_ends_sessions_and_tokens_for_good(admin, stylist):
    secret = tokens.issue("stylist", "stylist")
    admin.post(f"/people/{stylist.person.pk}/active/")
    admin.post(f"/people/{stylist.person.pk}/active/", {"active": "yes"})
    assert not signed_in(stylist)
    assert tokens.find(secret) is None


def test_a_token_is_not_stored_as_it_is(db):
    secret = tokens.issue("site", "storefront")
    assert secret not in str(Token.objects.values().get())
    assert tokens.find(secret).role == "storefront"


def test_the_only_admin_stays_one(admin):
    with pytest.raises(Refused, match="only admin"):
        people.change_roles(admin.person, ["tagger"])


def test_the_first_admin_link_ends_with_the_first_admin(db, client):
    link = links.first_admin_link()
    assert client.get("/welcome/guess/").status_code == 404
    client.post(link, {"username": "owner", **PASSWORD})
    assert client.get("/people/").status_code == 200
    assert Client().post(link, {"username": "second", **PASSWORD}).status_code == 404
