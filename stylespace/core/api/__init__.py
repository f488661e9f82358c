"""What all API views share: bearer tokens, roles, paging and one shape of error."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from stylespace.core import limits, tokens
from stylespace.core.errors import Refused
from stylespace.core.models import Token, User


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = tokens.find(secret.strip())
        if token is None:
            raise exceptions.AuthenticationFailed("This token is unknown or has ended.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def roles_of(request: Request) -> list[str]:
    if isinstance(request.auth, Token):
        return [request.auth.role]
    return request.user.roles if isinstance(request.user, User) else []


class HasRole(BasePermission):
    message = "Your role does not allow this."

    def has_permission(self, request: Request, view: Any) -> bool:
        from stylespace.core.roles import allowed  # It needs the settings that name this class.

        return allowed(roles_of(request), getattr(view, "roles", ()))


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"

    def get_page_size(self, request: Request) -> int | None:
        """A shorter page than was asked for could be taken for the last."""
        if ((size := super().get_page_size(request)) or 0) > limits.PAGE_SIZE:
            raise Refused(f"“page_size” is {limits.PAGE_SIZE} at most. Follow “next” for the rest.")
        return size


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": text}`, with `fields` when particular ones are at fault."""
    from rest_framework.views import exception_handler

    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=400)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.ValidationError):
        fields = response.data
        fields = fields if isinstance(fields, dict) else {"non_field_errors": fields}
        response.data = {"detail": "Some fields are not valid.", "fields": fields}
    return response
