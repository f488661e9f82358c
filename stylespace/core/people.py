"""Inviting people, and changing what they may do."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest

from stylespace.core import links, stamps
from stylespace.core.errors import Refused
from stylespace.core.models import Role, User
from stylespace.core.names import name_key, tidy

NAME_CHARACTERS = 150


def account(name: str) -> User:
    """The account with this name. A new one has no role and cannot sign in."""
    if not 0 < len(tidy(name)) <= NAME_CHARACTERS:
        raise Refused(f"A name has 1 to {NAME_CHARACTERS} characters.")
    defaults = {"username": tidy(name), "password": make_password(None)}
    return User.objects.get_or_create(key=name_key(name), defaults=defaults)[0]


@transaction.atomic
def invite(name: str, roles: Collection[str]) -> User:
    person = account(name)
    if person.has_usable_password() or person.last_login or not person.is_active:
        raise Refused(f"{person.username} already has an account. Open it under People.")
    _set_roles(person, roles)
    return person


@transaction.atomic
def create_first_admin(name: str, password: str) -> User:
    stamps.renew("people")  # Holds the row, so that only one of two racing requests succeeds.
    if not links.needs_first_admin():
        raise Refused("This shop already has an admin.")
    person = account(name)
    person.set_password(password)
    _set_roles(person, Role.values)
    return person


@transaction.atomic
def change_roles(person: User, roles: Collection[str]) -> None:
    if Role.ADMIN not in roles:
        _keep_an_admin(person)
        lost = set(Role.values if person.is_admin else person.roles) - set(roles)
        person.tokens.filter(role__in=lost).delete()
    _set_roles(person, roles)


@transaction.atomic
def set_active(person: User, active: bool, by: User) -> None:
    if person == by:
        raise Refused("Another admin must deactivate your account.")
    if not active:
        _keep_an_admin(person)
        person.tokens.all().delete()
        person.set_unusable_password()  # Or her old sessions would come back with the account.
    person.is_active = active
    person.save()


@transaction.atomic
def reset_password(person: User, by: User) -> str:
    """Ends her password, sessions, tokens and earlier links, and returns a new link."""
    if person == by:  # It would sign her out, with only this link to get back in by.
        return links.password_link(person)
    if not person.is_active:
        raise Refused(f"Reactivate {person.username} first.")
    person.tokens.all().delete()
    person.set_unusable_password()
    person.save()
    return links.password_link(person)


@transaction.atomic
def set_password(person: User, password: str) -> User:
    """Whoever knew the old one may have made tokens with it. Sessions and links end unasked."""
    if person.has_usable_password():
        person.tokens.all().delete()
    person.set_password(password)
    person.save(update_fields=["password"])
    return person


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Guesses at “Ada” and at “ADA” count against one limit."""
    typed = (credentials or request.POST).get("username")
    return name_key(str(typed or "")).replace("\0", "")[:NAME_CHARACTERS]


def _set_roles(person: User, roles: Collection[str]) -> None:
    person.is_tagger = Role.TAGGER in roles
    person.is_stylist = Role.STYLIST in roles
    person.is_admin = Role.ADMIN in roles
    person.save()


def _keep_an_admin(leaving: User) -> None:
    stamps.renew("people")
    others = User.objects.filter(is_admin=True, is_active=True).exclude(pk=leaving.pk)
    if leaving.is_admin and not others.exclude(last_login=None).exists():
        raise Refused(f"{leaving.username} is the only admin. Another must sign in first.")
