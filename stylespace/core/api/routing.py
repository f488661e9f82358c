"""Makes endpoints of plain functions, each declared with its roles and what it takes and gives."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from stylespace.core.api import Pages, roles_of
from stylespace.core.api.shapes import Shape
from stylespace.core.models import Role, User

ADMINS, TAGGERS, STYLISTS = [Role.ADMIN], [Role.TAGGER], [Role.STYLIST]
STAFF = TAGGERS + STYLISTS


@dataclass(frozen=True)
class Call:
    """`user` has the token's role in place of her own, so she is never to be saved."""

    request: Request
    user: User
    typed: dict[str, Any]


@dataclass(frozen=True)
class Endpoint:
    work: Callable[..., Any]
    roles: Sequence[str]
    takes: Shape | None = None  # The query of a GET, and otherwise the body.
    gives: Shape | None = None
    lists: Shape | None = None  # In place of `gives`: it returns rows, which are paged.
    load: Callable[[list[Any]], Any] = list  # Fills out the rows of one page only.
    file: str = ""  # In place of `gives`: it returns a response of this media type.
    status: int = 200
    or_nothing: bool = False  # Beside `gives`: it may return None, which is a 204.

    @property
    def uploads(self) -> bool:
        fields = self.takes._declared_fields.values() if self.takes else ()
        return any(isinstance(field, s.FileField) for field in fields)

    def answer(self, request: Request, **address: Any) -> HttpResponseBase:
        result = self.work(Call(request, _acting(request), self._read(request)), **address)
        if self.file:
            return result
        if self.lists:
            pages = Pages()
            rows = self.load(pages.paginate_queryset(result, request) or [])
            return pages.get_paginated_response(
                [_kept(self.lists).to_representation(row) for row in rows]
            )
        if self.gives and not (self.or_nothing and result is None):
            return Response(_kept(self.gives).to_representation(result), self.status)
        return Response(status=204)

    def _read(self, request: Request) -> dict[str, Any]:
        if self.takes is None:
            return {}
        if request.method in ("GET", "HEAD"):  # Read as a form, an absent boolean would be false.
            query, fields = request.query_params, self.takes._declared_fields
            sent: Any = {
                name: query.getlist(name) if isinstance(field, s.ListField) else query[name]
                for name, field in fields.items()
                if query.get(name)
            }
        else:
            sent = request.data
        return dict(_kept(self.takes, request.method == "PATCH").run_validation(sent))


@cache
def _kept(shape: Shape, in_part: bool = False) -> s.Serializer:
    """Making one copies all its fields. Ours hold nothing of a request, so one serves them all."""
    return shape(partial=in_part)


def endpoint(roles: Sequence[str], **options: Any) -> Callable[[Callable[..., Any]], Endpoint]:
    return partial(Endpoint, roles=roles, **options)


def _acting(request: Request) -> User:
    user, roles = copy(cast(User, request.user)), roles_of(request)
    # She stays a tagger under any token: answers that she is shown still end her blindness.
    user.is_tagger = user.can_tag or Role.TAGGER in roles
    user.is_stylist, user.is_admin = Role.STYLIST in roles, Role.ADMIN in roles
    return user


class WhateverIsAccepted(DefaultContentNegotiation):
    """Each endpoint has one format, so a request for text/csv or an image must not get a 406."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Route(APIView):
    content_negotiation_class = WhateverIsAccepted
    roles_by_method: dict[str, Sequence[str]] = {}

    @property
    def roles(self) -> Sequence[str]:
        """A method that it lacks is refused as the last one listed would be."""
        method = "GET" if self.request.method == "HEAD" else str(self.request.method)
        return self.roles_by_method.get(method) or [*self.roles_by_method.values()][-1]


def route(address: str, **endpoints: Endpoint) -> URLPattern:
    """`route("jobs/", get=jobs)`. List a read before the writes."""
    members: dict[str, Any] = {method: _handler(method, e) for method, e in endpoints.items()}
    members["roles_by_method"] = {method.upper(): e.roles for method, e in endpoints.items()}
    if any(e.lists for e in endpoints.values()):
        members["pagination_class"] = Pages  # For the schema.
    if any(e.uploads for e in endpoints.values()):
        members["parser_classes"] = [MultiPartParser]
    return path(address, cast(type[Route], type("Route", (Route,), members)).as_view())


def _handler(method: str, declared: Endpoint) -> Callable[..., HttpResponseBase]:
    responses: dict[Any, Any] = {204: None}
    if declared.file:
        responses = {(200, declared.file): bytes}
    elif declared.lists or declared.gives:
        responses = {
            declared.status: declared.lists(many=True) if declared.lists else declared.gives
        } | (responses if declared.or_nothing else {})

    @extend_schema(
        operation_id=f"{declared.work.__module__.rpartition('.')[2]}_{declared.work.__name__}",
        parameters=[declared.takes] if declared.takes and method == "get" else None,
        request=None if method == "get" else declared.takes,
        responses=responses,
    )
    def handle(view: Route, request: Request, **address: Any) -> HttpResponseBase:
        return declared.answer(request, **address)

    handle.__doc__ = declared.work.__doc__
    return handle
