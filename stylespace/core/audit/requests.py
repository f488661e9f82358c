"""Entries for requests: writes, downloads and sign-ins."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from django.contrib.auth import signals
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils.http import parse_header_parameters

from stylespace.core.audit.actions import EXPORTS, OTHER, SIGN_INS, Action, by_request, request_of
from stylespace.core.audit.watching import Watch
from stylespace.core.models import Entry, User

_DOWNLOADED = Action(EXPORTS, "Downloaded", name="{filename}")


class AuditMiddleware:
    """A write that `actions.csv` does not word is still recorded, by its address."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        request.watch = None
        with ExitStack() as request.watching:
            response = self.get_response(request)
        if response.status_code >= 400:
            return response
        watch, via = request.watch, Entry.Via.PAGE
        if request.path.startswith("/api/"):
            via = Entry.Via.API
        form, file = parse_header_parameters(response.get("Content-Disposition", ""))
        if watch and not watch.refused and (watch.wrote or request.method == "GET"):
            watch.record(via, request.user.pk)
        elif form == "attachment" and "filename" in file:
            Watch(_DOWNLOADED, file).record(via, request.user.pk)
        return response

    def process_view(self, request: Any, view: Any, args: Any, address: dict[str, Any]) -> None:
        asked = request_of(request.method, request.resolver_match.route)
        action = by_request().get(asked)
        if action is None and request.method not in ("GET", "HEAD", "OPTIONS"):
            action = Action(OTHER, asked)
        if action and action.kind:
            request.watch = Watch(action, address)
            request.watching.enter_context(request.watch.on())


def _note(action: str, user: User | None) -> None:
    if user:
        Watch(Action(SIGN_INS, action), {}).record(Entry.Via.PAGE, user.pk)


@receiver(signals.user_logged_in)
def _signed_in(user: User, **_: Any) -> None:
    _note("Signed in", user)


@receiver(signals.user_logged_out)
def _signed_out(user: User | None, **_: Any) -> None:
    _note("Signed out", user)


@receiver(signals.user_login_failed)
def _failed(credentials: dict[str, str], request: HttpRequest, **_: Any) -> None:
    """An unknown name may be a mistyped password, and a locked-out guesser could fill the log."""
    if not getattr(request, "axes_locked_out", False):
        _note("Was given a wrong password", User.objects.named(credentials["username"]).first())
