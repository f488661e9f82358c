"""What holds for every request: a content security policy, and refusals shown as messages."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from stylespace.core.audit.watching import note_refusal
from stylespace.core.errors import Refused
from stylespace.core.pages import back

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class GuardMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if "%00" in request.get_full_path():  # PostgreSQL cannot even search for it.
            raise BadRequest("The address holds a NUL character.")

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused):
            return None
        note_refusal()
        if request.method != "POST":
            return render(request, "400.html", {"reason": str(error)}, status=400)
        messages.error(request, str(error))
        return back(request)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Content-Security-Policy", POLICY)
        if "Cache-Control" not in response:  # Members must not outlive a sign-out in the browser.
            add_never_cache_headers(response)
        return response


class NoNulMiddleware(MiddlewareMixin):
    """PostgreSQL cannot store it. This comes after the role check, since it reads the form."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if request.path.startswith("/api/"):  # Its shapes refuse it, field by field.
            return None
        if any("\0" in "".join([name, *texts]) for name, texts in request.POST.lists()):
            reason = "The form holds a NUL character, which cannot be stored."
            return render(request, "400.html", {"reason": reason}, status=400)
        return None
