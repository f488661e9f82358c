"""Who may open what. A view that names no role is closed to everybody."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from stylespace.core.models import Role, User

View = TypeVar("View", bound=Callable[..., Any])
PUBLIC = "public"


class Request(HttpRequest):
    """What a view behind a role receives."""

    user: User


def _open_to(*roles: str) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.roles = roles  # type: ignore[attr-defined]
        return view

    return mark


public = _open_to(PUBLIC)
for_admins = _open_to(Role.ADMIN)
for_taggers = _open_to(Role.TAGGER)
for_stylists = _open_to(Role.STYLIST)
for_staff = _open_to(Role.TAGGER, Role.STYLIST)


def allowed(held: Collection[str], needed: Collection[str]) -> bool:
    """An admin may do whatever any role may."""
    return bool(needed) and (Role.ADMIN in held or any(role in held for role in needed))


class RoleMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        needed = getattr(view, "roles", ())
        # The API takes tokens too, so it asks the same question itself, in `api.HasRole`.
        # Its views are told by their `cls`, since importing DRF would slow every command.
        if PUBLIC in needed or hasattr(view, "cls"):
            return None
        if not isinstance(request.user, User):
            if request.headers.get("HX-Request"):
                return HttpResponseClientRedirect(resolve_url("sign-in"))
            return redirect_to_login(request.get_full_path())
        if not allowed(request.user.roles, needed):
            raise PermissionDenied
        return None
