"""Lets a process keep something in memory for exactly as long as its rows stay unchanged."""

import secrets
from collections.abc import Callable, Collection
from typing import TypeVar

from django.db.models import Subquery

from stylespace.core import bulk
from stylespace.core.fields import pack
from stylespace.core.models import Renewal, Stamp
from stylespace.core.rows import Rows

T = TypeVar("T")

MOST_TOUCHED = 10_000  # Past this, loading everything again is about as quick.


def renew(name: str, touched: Collection[int] = ()) -> None:
    """Call it in the transaction that changes the rows. `touched` is all their ids, if known."""
    value = secrets.token_hex(8)
    if not Rows(Stamp, name=name).update(value=value):
        Stamp.objects.update_or_create(name=name, defaults={"value": value})
    # The stamp's row is locked by now, so these are numbered in the order of their commits.
    bulk.insert(Renewal, ["name", "value", "touched"], [(name, value, pack(touched))])


def current(name: str) -> str:
    return "".join(Rows(Stamp, name=name).flat("value"))


def several(*names: str) -> tuple[str, ...]:
    return tuple(map(current, names))


def forget_old_renewals() -> None:
    Renewal.objects.exclude(value__in=Stamp.objects.values("value")).delete()


def _touched_since(name: str, seen: str) -> set[int] | None:
    """None if that is not known, or is too many."""
    start = Subquery(Renewal.objects.filter(value=seen).values("pk"))
    later = Renewal.objects.filter(name=name, pk__gt=start).values_list("touched", flat=True)
    renewals = list(later[: bulk.CHUNK])
    if len(renewals) == bulk.CHUNK or not all(renewals):
        return None
    touched: set[int] = set()
    for ids in renewals:
        touched.update(map(int, ids.split(",")))
        if len(touched) > MOST_TOUCHED:
            return None
    return touched or None


def kept(
    name: str, load: Callable[[], T], mend: Callable[[T, set[int]], T] | None = None
) -> Callable[[], T]:
    """The result is shared between threads: treat it as read-only.

    `mend` makes the next one from the last and the ids that were touched since.
    """
    last: list[tuple[str, T]] = []

    def get() -> T:
        stamp, touched = current(name), None
        for seen, result in last[:]:
            if stamp and seen == stamp:
                return result
            if mend and (touched := _touched_since(name, seen)):
                result = mend(result, touched)
        if not touched:
            result = load()
        last[:] = [(stamp, result)]
        return result

    return get
