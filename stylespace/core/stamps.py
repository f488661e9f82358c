"""Lets a process keep something in memory for exactly as long as its rows stay unchanged."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from django.db import connection

from stylespace.core.models import Stamp

T = TypeVar("T")


def renew(name: str) -> None:
    """Call it in the transaction that changes the rows."""
    value = secrets.token_hex(8)
    if not Stamp.objects.filter(name=name).update(value=value):
        Stamp.objects.update_or_create(name=name, defaults={"value": value})


def current(name: str) -> str:
    """In plain SQL: a request asks a dozen times, and the ORM would take ten times as long."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM core_stamp WHERE name = %s", [name])
        return str((cursor.fetchone() or [""])[0])


def several(*names: str) -> tuple[str, ...]:
    values = dict(Stamp.objects.filter(name__in=names).values_list("name", "value"))
    return tuple(values.get(name, "") for name in names)


def kept_until_renewed(name: str) -> Callable[[Callable[[], T]], Callable[[], T]]:
    """The result is shared between threads: treat it as read-only."""

    def decorate(load: Callable[[], T]) -> Callable[[], T]:
        kept: list[tuple[str, T]] = []

        @wraps(load)
        def get() -> T:
            stamp = current(name)
            for seen, result in kept[:]:
                if stamp and seen == stamp:
                    return result
            result = load()
            kept[:] = [(stamp, result)]
            return result

        return get

    return decorate
