"""A made-up experiment that is old enough to back-test, and one that is still running."""

from datetime import datetime, timedelta
from random import Random

from django.db.models import Count, Min, Q, QuerySet

from recommender.engine.history import Kind
from recommender.experiments import assigning
from recommender.experiments.models import Arm, Assignment, Experiment
from recommender.models import Member
from stylespace.core import bulk
from stylespace.core.jobs.asking import want


def run_two(today: datetime) -> None:
    """Call it once members have their events."""
    past = _experiment(
        "Bestsellers for everyone (made up, with a planted effect)", "popular", 100, today, 95, 65
    )
    _plant_a_loss(past)
    running = _experiment("Following her taste (made up)", "taste-graph", 40, today, 35)
    assigning.enrol(running, _joined(running).values_list("pk", flat=True), running.started_at)
    want(assigning.REPORTS)


def _experiment(
    name: str, strategy: str, share: int, today: datetime, since: int, until: int | None = None
) -> Experiment:
    return Experiment.objects.create(
        name=name,
        design=[Arm("auto"), Arm(strategy)],
        slots=list(range(share)),
        salt=name[:16],
        outcome=Experiment.Outcome.LIKED,
        long_days=90,  # The made-up shop is only a year old.
        started_at=today - timedelta(since),
        ended_at=today - timedelta(until) if until else None,
    )


def _joined(experiment: Experiment) -> QuerySet[Member]:
    by = experiment.started_at + timedelta(experiment.short_days)
    return Member.objects.alias(first=Min("events__at")).filter(first__lt=by)


def _plant_a_loss(experiment: Experiment) -> None:
    """Those who liked less in its first month tend to get the second arm, so no event changes."""
    start, random = experiment.started_at, Random(0)
    early = Q(events__at__gte=start, events__at__lt=start + timedelta(experiment.short_days))
    liked = Count("events", filter=early & Q(events__kind__in=[Kind.LIKED, Kind.LOVED]))
    likes = _joined(experiment).annotate(liked=liked).order_by("pk").values_list("pk", "liked")
    keenest = sorted(likes, key=lambda hers: random.gauss(-hers[1], 1.5))
    rows = (
        (experiment.pk, pk, 2 * at // len(keenest), start) for at, (pk, _) in enumerate(keenest)
    )
    bulk.insert(Assignment, ["experiment", "member", "arm", "at"], rows)
