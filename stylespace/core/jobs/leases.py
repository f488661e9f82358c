"""Holding a row for as long as this process lives to work on it."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import Error, connection
from django.db.models import Q, QuerySet
from django.utils import timezone

LEASE = timedelta(seconds=10)
RENEW_SECONDS = 2
log = logging.getLogger(__name__)


@contextmanager
def held(row: QuerySet[Any], **changes: Any) -> Iterator[QuerySet[Any] | None]:
    """Gives the row, for as long as it is ours, or None if another process holds it."""
    lease, now = secrets.token_hex(16), timezone.now()
    free = row.filter(Q(lease_until=None) | Q(lease_until__lte=now))
    if not free.update(lease=lease, lease_until=now + LEASE, **changes):
        yield None
        return
    mine, finished = row.filter(lease=lease), threading.Event()
    threading.Thread(target=_renew, args=[mine, finished], daemon=True).start()
    try:
        yield mine
    finally:
        finished.set()
        mine.update(lease="", lease_until=None)


def _renew(mine: QuerySet[Any], finished: threading.Event) -> None:
    while not finished.wait(RENEW_SECONDS):
        try:
            mine.update(lease_until=timezone.now() + LEASE)
        except Error as error:
            log.warning("Could not renew a lease: %s", error)
        finally:
            connection.close()
