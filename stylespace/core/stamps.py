"""Lets a process keep something in memory for exactly as long as its rows stay unchanged."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from stylespace.core.models import Stamp
from stylespace.core.rows import Rows

T = TypeVar("T")


def renew(name: str) -> None:
    """Call it in the transaction that changes the rows."""
    value = secrets.token_hex(8)
    if not Rows(Stamp, name=name).update(value=value):
        Stamp.objects.update_or_create(name=name, defaults={"value": value})


def current(name: str) -> str:
    return "".join(Rows(Stamp, name=name).flat("value"))


def several(*names: str) -> tuple[str, ...]:
    return tuple(map(current, names))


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
