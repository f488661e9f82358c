"""A made-up experiment that is old enough to back-test, and one that is still running."""

from datetime import datetime, timedelta

from django.db.models import Min

from recommender.experiments import assigning
from recommender.experiments.models import Arm, Experiment
from recommender.models import Member
from stylespace.core.jobs.asking import want


def run_two(today: datetime) -> None:
    """Call it once members have their events. No arm swayed those, so no effect is real."""
    firsts = Member.objects.annotate(first=Min("events__at")).filter(first__isnull=False)

    def run(name: str, other: Arm, share: int, since: int, until: int | None) -> None:
        experiment = Experiment.objects.create(
            name=f"{name} (made up)",
            design=[Arm("auto"), other],
            slots=list(range(share)),
            salt=name[:16],
            outcome=Experiment.Outcome.LIKED,
            long_days=90,  # The made-up shop is only a year old.
            started_at=today - timedelta(since),
            ended_at=today - timedelta(until) if until else None,
        )
        joined = firsts.filter(first__lt=experiment.started_at + timedelta(experiment.short_days))
        assigning.enrol(experiment, joined.values_list("pk", flat=True), experiment.started_at)

    run("Bestsellers for everyone", Arm("popular"), 100, since=95, until=65)
    run("Following her taste", Arm("taste-graph"), 40, since=35, until=None)
    want(assigning.REPORTS)
