"""Storing events, and reading members' histories from them."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from django.db import transaction

from recommender.engine.history import History, read_history
from recommender.models import Event, Member
from recommender.space.building import POPULARITY_JOB
from stylespace.core import bulk
from stylespace.core.jobs.asking import want

NewEvent = tuple[int, int, int, datetime]  # member, product, kind, at


@transaction.atomic(savepoint=False)
def record(events: Iterable[NewEvent]) -> None:
    """An event that is already stored is passed over, so a retry never counts twice."""
    bulk.insert(Event, ["member", "product", "kind", "at"], events)
    want(POPULARITY_JOB.name)


def member_ids(codes: Collection[str], create: bool = False) -> dict[str, int]:
    """For up to a chunk of members."""
    found = dict(Member.objects.filter(code__in=codes).values_list("code", "pk"))
    if create and len(found) < len(codes):
        bulk.insert(Member, ["code", "name"], ((code, "") for code in codes if code not in found))
        return member_ids(codes)
    return found


def histories(members: Sequence[int]) -> list[History]:
    events = Event.objects.filter(member__in=members).order_by("member", "at", "pk")
    by_member = bulk.grouped(events, "member", "product", "kind")
    return [read_history(by_member[member]) for member in members]
