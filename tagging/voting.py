"""Storing votes, which become tags at once."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from catalog.taxonomy import index
from stylespace.core import bulk
from stylespace.core.fields import Ids
from stylespace.core.rows import Rows
from stylespace.core.turns import take_turn
from tagging import consensus, refitting
from tagging.models import MEASURED, Reason, Vote
from tagging.queue import planning

State = Vote.State


class Said(NamedTuple):
    product: int
    attribute: int
    tagger: int
    about: int
    state: int
    values: Ids
    reason: int
    milliseconds: int = 0
    at: datetime | None = None
    version: int = 0  # Of the definitions that she saw, if not today's.
    ballot: int | None = None


@transaction.atomic(savepoint=False)
def record(said: Sequence[Said], plan_later: bool = False) -> None:
    """For up to a chunk of products. Each vote supersedes its tagger's earlier one."""
    products = sorted({vote.product for vote in said})
    take_turn()
    new = {vote[:4]: vote for vote in said}
    earlier = Rows(Vote, product__in=products).values("pk", *Said._fields[:4])
    latest, replaced, unmeasured = {}, [], []
    for pk, *key in sorted(earlier):
        if vote := new.get(tuple(key)):
            latest[vote[:4]] = pk
            replaced.append(pk)
            if vote.reason in MEASURED:
                unmeasured.append(pk)
    for field, ids in (("current", replaced), ("measured", unmeasured)):
        for chunk in bulk.chunks(ids):
            Rows(Vote, pk__in=chunk).update(**{field: False})
    now, attributes = timezone.now(), index.current().all_attributes
    bulk.insert(
        Vote,
        [*Said._fields, "supersedes", "current", "measured"],
        (
            (
                *vote[:8],
                vote.at or now,
                vote.version or attributes[vote.attribute].version,
                vote.ballot,
                latest.get(key),
                vote.state != State.WITHDRAWN,
                vote.state != State.WITHDRAWN and vote.reason in MEASURED and not vote.about,
            )
            for key, vote in new.items()
        ),
    )
    for vote in said:
        if (vote.state, vote.reason) == (State.WITHDRAWN, Reason.RETAG):
            # Her old vote stands again.
            hers = Vote.objects.filter(**dict(zip(Said._fields[:4], vote, strict=False)))
            if (old := hers.exclude(reason=Reason.RETAG).last()) and old.state != State.WITHDRAWN:
                hers.filter(pk=old.pk).update(current=True)
    consensus.update({(vote.product, vote.attribute) for vote in said})
    if plan_later:  # A file may come back to a product for each of its attributes.
        planning.ask()
    else:
        planning.plan(products)
    refitting.ask({vote.attribute for vote in said})
