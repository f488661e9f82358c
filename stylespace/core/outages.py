"""Tells an outage from a fault of ours, and answers a request that met one with a plain 503."""

import errno
import logging
import sqlite3
import sys
from typing import Any

from django.core.signals import got_request_exception
from django.db import InterfaceError, OperationalError
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from stylespace.core.errors import Outage

RETRY_SECONDS = 5
SORRY = "The shop cannot reach or write to its data just now. Try again in a moment."
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_SQLITE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_PAST_A_LIMIT = "54"  # PostgreSQL's class of errors for a query or a row that is too large.


def is_outage(error: BaseException | None) -> bool:
    """Whether the very same work may succeed in a moment."""
    if isinstance(error, OperationalError):
        if code := getattr(error.__cause__, "sqlite_errorcode", None):
            return code & 0xFF in _SQLITE
        return not str(getattr(error.__cause__, "sqlstate", "")).startswith(_PAST_A_LIMIT)
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    return isinstance(error, Outage | InterfaceError)


def in_one_line(record: logging.LogRecord) -> bool:
    """A log filter. Every request meets an outage, and their tracebacks would bury its cause."""
    if record.exc_info and is_outage(error := record.exc_info[1]):
        path = getattr(getattr(record, "request", None), "path", "")
        record.msg, record.args = "Service Unavailable: %r: %r", (path, str(error))
        record.exc_info = None
    return True


@receiver(got_request_exception)
def _note(request: Any, **_: Any) -> None:
    """`process_exception` would hear only of views, but reading the session fails before them."""
    if request is not None:
        request.met_an_outage = is_outage(sys.exception())


class OutageMiddleware(MiddlewareMixin):
    def __init__(self, get_response: Any) -> None:
        super().__init__(get_response)
        logging.getLogger("django.request").addFilter(in_one_line)

    def process_response(self, request: HttpRequest, response: Any) -> HttpResponse:
        if getattr(request, "met_an_outage", False):
            response.status_code, response.data = 503, {"detail": SORRY}
            response.content = render_to_string("503.html", response.data)
            response["Content-Length"] = len(response.content)
        if response.status_code == 503:
            response.setdefault("Retry-After", str(RETRY_SECONDS))
        return response
