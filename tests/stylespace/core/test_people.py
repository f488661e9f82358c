import http.client
import re
import time
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.test import Client
from django.utils import timezone

from stylespace import folders
from stylespace.core import links, people, tokens
from stylespace.core.errors import Refused
from stylespace.core.models import Entry, Token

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


def test_a_guesser_locks_nobody_out_from_elsewhere_or_for_good(invited, client):
    Client().post(invited, PASSWORD)
    right = {"username": "Newcomer", "password": PASSWORD["new_password1"]}
    for _ in range(15):
        client.post("/sign-in/", right | {"password": "x"})
    assert Client().post("/sign-in/", right, REMOTE_ADDR="192.0.2.7").status_code == 302
    disguised = {"X-Forwarded-For": "192.0.2.8", "User-Agent": "another"}
    assert client.post("/sign-in/", right, headers=disguised).status_code == 429
    assert Entry.objects.filter(action__contains="wrong").count() == 10
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert client.post("/sign-in/", right).status_code == 302


def test_behind_a_proxy_each_visitor_is_throttled_by_her_own_address(real_shop):
    real_shop.environment["STYLESPACE_PROXY"] = "127.0.0.1"
    real_shop.serve(workers=False)

    def attempt(forwarded):
        connection = http.client.HTTPConnection("127.0.0.1", real_shop.port)
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": f"csrftoken={'a' * 32}",
            "X-CSRFToken": "a" * 32,
            "X-Forwarded-For": forwarded,
        }
        with closing(connection):
            connection.request("POST", "/sign-in/", "username=Ada&password=x", headers)
            return connection.getresponse().status

    # Only the last address is the proxy's own word.
    assert [attempt(f"198.51.100.{n}, 192.0.2.1") for n in range(10)][-2:] == [200, 429]
    assert attempt("192.0.2.2") == 200


def test_a_new_password_ends_other_sessions_tokens_and_links(invited, client):
    early = tokens.issue("Newcomer", "tagger")
    client.post(invited, PASSWORD)
    assert tokens.find(early)  # Her first password replaces none that could have leaked.
    person, elsewhere = people.account("Newcomer"), Client()
    elsewhere.force_login(person, "django.contrib.auth.backends.ModelBackend")
    earlier_links = links.password_link(person), links.sign_in_link(person)
    new = dict.fromkeys(PASSWORD, "nine jet brooches")
    client.post("/password/", {"old_password": PASSWORD["new_password1"], **new})
    assert (signed_in(client), signed_in(elsewhere), tokens.find(early)) == (True, False, None)
    assert [Client().get(link).status_code for link in earlier_links] == [404, 404]


def test_a_reset_ends_her_tokens_and_earlier_links(admin, tagger):
    secret, link = tokens.issue("tagger", "tagger"), links.password_link(tagger.person)
    people.reset_password(tagger.person, admin.person)
    assert (tokens.find(secret), Client().get(link).status_code) == (None, 404)


def test_tokens_end_with_the_roles_that_allowed_them(admin, sign_in):
    other = sign_in("other", "admin").person
    for role in ("admin", "stylist", "storefront", "tagger"):
        tokens.issue("other", role)
    people.change_roles(other, ["tagger"])
    assert [token.role for token in other.tokens.all()] == ["tagger"]


def test_an_admin_cannot_shut_herself_out(admin):
    with pytest.raises(Refused, match="Another admin"):
        people.set_active(admin.person, False, admin.person)
    link = link_on(admin.post(f"/people/{admin.person.pk}/reset/"))
    assert (signed_in(admin), Client().get(link).status_code) == (True, 200)


def test_the_first_admin_link_expires(db, client, monkeypatch):
    link, later = links.first_admin_link(), time.time() + links.FIRST_ADMIN_SECONDS + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.get(link).status_code == 404


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o777, 0o700), (0o1777, 0o1777)])
def test_a_data_folder_that_was_open_is_closed_unless_it_is_shared(
    tmp_path, monkeypatch, before, after
):
    (tmp_path / "shop.sqlite3").touch()
    tmp_path.chmod(before)
    monkeypatch.setenv("STYLESPACE_DATA", str(tmp_path))
    assert folders.data_folder().stat().st_mode & 0o7777 == after
