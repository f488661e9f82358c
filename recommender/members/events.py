"""Storing events, and reading members' histories from them."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from recommender.engine.history import History, Kind, read_history
from recommender.engine.ranking.inputs import Events
from recommender.models import Event, Member
from recommender.space import jobs
from stylespace.core import bulk
from stylespace.core.jobs.asking import want
from stylespace.core.turns import take_turn


class NewEvent(NamedTuple):
    member: int
    product: int
    kind: int
    at: datetime
    key: str | None = None
    item: int | None = None


def day_of(moment: datetime) -> int:
    return int(moment.timestamp() // 86_400)


@transaction.atomic(savepoint=False)
def record(events: Iterable[NewEvent]) -> None:
    """An event that is already stored is passed over, so a retry never counts twice."""
    take_turn()
    last_box: dict[int, int] = {}
    for chunk in bulk.chunks(events):
        bulk.insert(Event, [*NewEvent._fields, "superseded"], ((*event, False) for event in chunk))
        for event in chunk:
            if event.kind == Kind.RECEIVED:
                last_box[event.member] = max(day_of(event.at), last_box.get(event.member, 0))
    by_day: dict[int, list[int]] = {}
    for member, day in last_box.items():
        by_day.setdefault(day, []).append(member)
    for day, members in by_day.items():
        for ids in bulk.chunks(members):
            Member.objects.filter(pk__in=ids, last_box_day__lt=day).update(last_box_day=day)
    want(jobs.BEHAVIOUR)


def stored_under_keys(events: Iterable[NewEvent]) -> dict[tuple[int, str | None], NewEvent]:
    """The stored events that have these ones' keys, by member and key."""
    found: list[NewEvent] = []
    # The database looks up every member with every key, so a few at a time is quicker.
    for chunk in bulk.chunks((event for event in events if event.key), 100):
        rows = Event._base_manager.filter(
            member__in={event.member for event in chunk}, key__in={event.key for event in chunk}
        )
        found += (NewEvent(*row) for row in rows.values_list(*NewEvent._fields))
    return {(event.member, event.key): event for event in found}


def set_wished(member: Member, product: int, wished: bool) -> None:
    if (product in history(member).wished) != wished:
        kind = Kind.WISHLISTED if wished else Kind.UNWISHLISTED
        record([NewEvent(member.pk, product, kind.value, timezone.now())])


def member_ids(codes: Collection[str], create: bool = False) -> dict[str, int]:
    """For up to a chunk of members."""
    found = dict(Member.objects.filter(code__in=codes).values_list("code", "pk"))
    if create and len(found) < len(codes):
        new = (Member(code=code) for code in codes if code not in found)
        Member.objects.bulk_create(new, ignore_conflicts=True)
        return member_ids(codes)
    return found


def history(member: Member) -> History:
    return read_history(member.events.order_by("at", "pk").values_list("product", "kind"))


def history_in(hers: Events) -> History:
    return read_history(zip(hers.products.tolist(), hers.kinds.tolist(), strict=True))


def as_arrays(events: QuerySet[Event]) -> Events:
    ids, members, products, kinds, seconds = bulk.columns(
        events, "pk", "member", "product", "kind", bulk.Seconds("at")
    )
    return Events(members, products, kinds, seconds / 86_400)[np.lexsort((ids, seconds))]
