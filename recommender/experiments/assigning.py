"""Starting and ending experiments, and which arm each member is in.

Every arm decides her list, so she can be in only one at a time. Each member falls in one of a
hundred slots, and running experiments share the slots out.
"""

import random
from collections.abc import Iterable, Sequence
from datetime import datetime
from hashlib import blake2b
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from recommender.experiments.models import Arm, Assignment, Experiment
from recommender.models import Member
from stylespace.core import bulk
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.turns import take_turn

SLOTS = 100
REPORTS = "experiments"  # The job's name.


def _draw(salt: str, member: int, sides: int) -> int:
    return int.from_bytes(blake2b(f"{salt}:{member}".encode(), digest_size=8).digest()) % sides


def running() -> QuerySet[Experiment]:
    return Experiment.objects.filter(ended_at=None).defer("report")


def free_slots() -> list[int]:
    return sorted(set(range(SLOTS)).difference(*running().values_list("slots", flat=True)))


def enrol(experiment: Experiment, members: Iterable[int], at: datetime) -> dict[int, int]:
    """Records the arms of those in its slots. Two requests at once would draw the same."""
    slots, sides = set(experiment.slots), len(experiment.design)
    arms = {
        pk: _draw(experiment.salt, pk, sides) for pk in members if _draw("", pk, SLOTS) in slots
    }
    rows = ((experiment.pk, pk, arm, at) for pk, arm in arms.items())
    bulk.insert(Assignment, ["experiment", "member", "arm", "at"], rows)
    return arms


@transaction.atomic
def start(name: str, arms: Sequence[Arm], share: int, **measures: Any) -> Experiment:
    """Splits `share` per cent of the active members evenly between the arms."""
    take_turn()
    if len(arms) < 2 or len(set(arms)) < len(arms):
        raise Refused("An experiment needs at least two arms, and no two the same.")
    if share > len(free := free_slots()):
        raise Refused(
            f"Only {len(free)}% of members are not in a running experiment, and nobody can be in "
            "two. Take a smaller share, or end one."
        )
    slots = sorted(random.sample(free, share))
    experiment = Experiment(name=name, design=arms, slots=slots, **measures)
    if experiment.short_days >= experiment.long_days:
        raise Refused("The long term must be longer than the short term.")
    experiment.save()
    active = Member.objects.filter(status=Member.Status.ACTIVE).values_list("pk", flat=True)
    enrol(experiment, active, experiment.started_at)
    want(REPORTS)
    return experiment


@transaction.atomic
def end(experiment: Experiment) -> Experiment:
    """Its members go back to the shop's usual lists. Their outcomes go on being counted."""
    if running().filter(pk=experiment.pk).update(ended_at=timezone.now()):
        want(REPORTS)
    experiment.refresh_from_db()
    return experiment


def arms_of(members: Sequence[Member]) -> dict[int, Arm]:
    """For up to a chunk of members. One who has joined or come back since the start is enrolled."""
    held: dict[int, Arm] = {}
    for experiment in running():
        recorded = experiment.assignments.filter(member__in=members)
        places, arms = dict(recorded.values_list("member", "arm")), experiment.arms
        new = (m.pk for m in members if m.pk not in places and m.status == Member.Status.ACTIVE)
        places |= enrol(experiment, new, timezone.now())
        held |= {pk: arms[place] for pk, place in places.items()}
    return held


def everything_about(member: Member) -> list[dict[str, Any]]:
    return [
        {"experiment": own.experiment.name, "arm": str(own.experiment.arms[own.arm]), "at": own.at}
        for own in member.assignments.select_related("experiment").order_by("at", "pk")
    ]
