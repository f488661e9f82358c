"""Storing events, and reading members' histories from them."""

from collections.abc import Collection, Iterable
from datetime import datetime

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from recommender.engine.history import History, read_history
from recommender.engine.ranking.inputs import Events
from recommender.models import Event, Member
from recommender.space import jobs
from stylespace.core import bulk
from stylespace.core.jobs.asking import want

NewEvent = tuple[int, int, int, datetime]  # member, product, kind, at


@transaction.atomic(savepoint=False)
def record(events: Iterable[NewEvent]) -> None:
    """An event that is already stored is passed over, so a retry never counts twice."""
    bulk.insert(Event, ["member", "product", "kind", "at"], events)
    want(jobs.BEHAVIOUR)


def member_ids(codes: Collection[str], create: bool = False) -> dict[str, int]:
    """For up to a chunk of members."""
    found = dict(Member.objects.filter(code__in=codes).values_list("code", "pk"))
    if create and len(found) < len(codes):
        bulk.insert(Member, ["code", "name"], ((code, "") for code in codes if code not in found))
        return member_ids(codes)
    return found


def history(member: Member) -> History:
    return read_history(member.events.order_by("at", "pk").values_list("product", "kind"))


def as_arrays(events: QuerySet[Event]) -> Events:
    ids, members, products, kinds, seconds = bulk.columns(
        events, "pk", "member", "product", "kind", bulk.Seconds("at")
    )
    return Events(members, products, kinds, seconds / 86_400)[np.lexsort((ids, seconds))]
