"""Finding entries, newest first, and saying what each is about."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from stylespace.core.bulk import chunks
from stylespace.core.models import Entry

HEADER = ("at", "by", "via", "kind", "action", "subject", "changes")
MEMBER = "recommender.Member"


def entries(person: int = 0, kind: str = "", before: int = 0) -> QuerySet[Entry]:
    wanted = {"user": person, "kind": kind, "pk__lt": before}
    found = Entry.objects.filter(**{field: value for field, value in wanted.items() if value})
    return found.prefetch_related("user").order_by("-pk")


def named(some: Iterable[Entry]) -> list[Entry]:
    """A member's id is looked up now and never stored, so that it goes when she is erased."""
    some = list(some)
    hers = [entry for entry in some if entry.about == MEMBER]
    members = apps.get_model(MEMBER).objects.filter(pk__in={entry.row for entry in hers})
    codes = dict(members.values_list("pk", "code"))
    for entry in hers:
        entry.name = codes.get(entry.row, f"erased member no. {entry.row}")
    return some


def rows(found: QuerySet[Entry]) -> Iterator[tuple[Any, ...]]:
    for chunk in chunks(found.iterator(2_000)):
        for e in named(chunk):
            yield e.at, e.user and e.user.username, e.via, e.kind, e.action, e.name, e.changes
