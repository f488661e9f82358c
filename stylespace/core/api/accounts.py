"""People and their tokens."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from stylespace.core import links, people, tokens
from stylespace.core.api.routing import ADMINS, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, model_shape, name, shape
from stylespace.core.models import Role, Token, User
from stylespace.core.names import name_key
from stylespace.core.views.people import InviteForm, RolesForm
from stylespace.core.views.tokens import TokenForm

Person = model_shape(
    "Person",
    User,
    "id roles last_login",
    name=s.CharField(source="username"),
    active=s.BooleanField(source="is_active"),
)
Linked = shape(
    "PersonWithLink",
    person=Person(),
    link=s.CharField(allow_null=True, help_text="Sets a password. It works once, for three days."),
)
Who = shape(
    "PeopleFilter", q=name(default=""), active=s.BooleanField(source="is_active", required=False)
)
TokenRow = model_shape("Token", Token, "id role created_at", name=s.CharField(source="user"))
Issued = shape("IssuedToken", token=TokenRow(), secret=s.CharField(help_text="Shown only now."))


def _linked(call: Call, person: User, path: str) -> dict[str, Any]:
    return {"person": person, "link": links.in_full(call.request, path)}


@endpoint(ADMINS, takes=Who, lists=Person)
def everyone(call: Call) -> Any:
    named = User.objects.filter(key__contains=name_key(call.typed.pop("q")))
    return named.filter(**call.typed).order_by("key")


@endpoint(ADMINS, takes=form_shape("Invitation", InviteForm), gives=Linked, status=201)
def invite(call: Call) -> Any:
    person = people.invite(**checked(InviteForm, call.typed).cleaned_data)
    return _linked(call, person, links.password_link(person))


@endpoint(ADMINS, gives=Person)
def person(call: Call, pk: int) -> User:
    return get_object_or_404(User, pk=pk)


@endpoint(ADMINS, takes=form_shape("Roles", RolesForm), gives=Person)
def change_roles(call: Call, pk: int) -> User:
    person = get_object_or_404(User, pk=pk)
    people.change_roles(
        person, **checked(RolesForm, {"roles": person.roles} | call.typed).cleaned_data
    )
    return person


@endpoint(ADMINS, gives=Linked)
def reset_password(call: Call, pk: int) -> Any:
    """Makes a link that sets a new password. Another's old one, and her tokens, end now."""
    person = get_object_or_404(User, pk=pk)
    return _linked(call, person, people.reset_password(person, call.user))


@endpoint(ADMINS, takes=shape("Activation", active=s.BooleanField()), gives=Linked)
def set_active(call: Call, pk: int) -> Any:
    """Deactivating an account ends its password, sessions and tokens."""
    person = get_object_or_404(User, pk=pk)
    people.set_active(person, call.typed["active"], call.user)
    if person.is_active:
        return _linked(call, person, links.password_link(person))
    return {"person": person, "link": None}


@endpoint(
    ADMINS,
    takes=shape("TokenFilter", role=s.ChoiceField(Role.values, required=False)),
    lists=TokenRow,
)
def token_list(call: Call) -> Any:
    return Token.objects.filter(**call.typed).select_related("user").order_by("-pk")


@endpoint(ADMINS, takes=form_shape("NewToken", TokenForm), gives=Issued, status=201)
def issue_token(call: Call) -> Any:
    secret = tokens.issue(**checked(TokenForm, call.typed).cleaned_data)
    return {"token": tokens.find(secret), "secret": secret}


@endpoint(ADMINS)
def revoke_token(call: Call, pk: int) -> None:
    tokens.revoke(get_object_or_404(Token, pk=pk))
