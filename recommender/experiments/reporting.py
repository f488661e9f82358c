"""The job that works out each experiment's report from the shop's own events."""

from typing import Any

import numpy as np
from django.utils import timezone

from catalog.models import Product
from recommender.engine import surrogates, trials
from recommender.engine.history import Kind
from recommender.experiments import verdicts
from recommender.experiments.assigning import REPORTS
from recommender.experiments.models import Experiment
from recommender.models import Event
from stylespace.core import bulk
from stylespace.core.jobs.registry import LONG, JobKind, Progress
from stylespace.core.plurals import count_of

DAY = 86_400
BEFORE = 90 * DAY  # What she did in this time before the split serves as controls.
FEWEST_IN_ARM, FEWEST_IN_HISTORY = 10, 30
Outcome = Experiment.Outcome
METRICS: dict[str, tuple[Kind, ...]] = {
    "Pieces viewed": (Kind.VIEWED,),
    "Pieces wished for": (Kind.WISHLISTED,),
    Outcome.RECEIVED.label: (Kind.RECEIVED,),
    Outcome.LIKED.label: (Kind.LIKED, Kind.LOVED),
    "Pieces disliked": (Kind.DISLIKED,),
    Outcome.BOUGHT.label: (Kind.PURCHASED,),
    Outcome.SPENT.label: (Kind.PURCHASED,),
}


class Ledger:
    """Every event. Moments are in seconds, and each member's periods run from her own start."""

    def __init__(self) -> None:
        members, products, kinds, moments = bulk.columns(
            Event.objects.all(), "member", "product", "kind", bulk.Seconds("at")
        )
        prices = np.zeros(products.max(initial=0) + 1)
        priced = Product.objects.filter(pk__lt=len(prices), price__isnull=False)
        for pk, price in priced.values_list("pk", "price"):
            prices[pk] = price
        self.first = np.full(members.max(initial=0) + 1, np.inf)
        np.minimum.at(self.first, members, moments.astype(float))
        self.events = {}
        for metric, counted in METRICS.items():
            own = np.isin(kinds, counted)
            worth = prices[products[own]] if metric == Outcome.SPENT.label else np.ones(own.sum())
            self.events[metric] = members[own], moments[own], worth

    def total(self, metric: str, members: np.ndarray, since: np.ndarray, span: int) -> np.ndarray:
        who, moments, worth = self.events[metric]
        starts = np.full(max(len(self.first), members.max(initial=0) + 1), np.inf)
        starts[members] = since
        elapsed = moments - starts[who]
        inside = (elapsed >= 0) & (elapsed < span)
        return np.bincount(who[inside], worth[inside], len(starts))[members].astype(float)

    def predictors(self, members: np.ndarray, since: np.ndarray, span: int) -> dict[str, Any]:
        """The short-term metrics, and then the controls."""
        columns = {metric: self.total(metric, members, since, span) for metric in METRICS}
        for metric in (Outcome.RECEIVED.label, Outcome.LIKED.label, Outcome.SPENT.label):
            columns[f"{metric} before"] = self.total(metric, members, since - BEFORE, BEFORE)
        return columns


def _learn(experiment: Experiment, ledger: Ledger) -> surrogates.Index:
    """On the latest long term that was over before the experiment began."""
    short, long = experiment.short_days * DAY, experiment.long_days * DAY
    start = int(experiment.started_at.timestamp()) - long
    members = np.flatnonzero(ledger.first < start + short)
    if len(members) < FEWEST_IN_HISTORY or ledger.first.min() > start:
        raise surrogates.Unfit(
            f"The index learns from at least {FEWEST_IN_HISTORY} members whose events go back "
            f"{experiment.long_days} days before the experiment began, and the shop has too few. "
            "Import older events, or give the next experiment a shorter long term."
        )
    since, label = np.full(len(members), start), experiment.get_outcome_display()
    columns, outcome = (
        ledger.predictors(members, since, short),
        ledger.total(label, members, since, long),
    )
    for name in surrogates.redundant(columns):
        del columns[name]
    if not np.ptp(outcome) or not columns.keys() & METRICS.keys():
        raise surrogates.Unfit(
            f"In the {experiment.long_days} days before the experiment, members did not differ in "
            f"“{label}” or in their short-term metrics, so there is nothing to learn from."
        )
    return surrogates.learn(columns, outcome)


def work_out(experiment: Experiment, ledger: Ledger, now: float) -> trials.Figures:
    members, arms, since = bulk.columns(
        experiment.assignments.all(), "member", "arm", bulk.Seconds("at")
    )
    names, label = [str(arm) for arm in experiment.arms], experiment.get_outcome_display()
    short, long = experiment.short_days * DAY, experiment.long_days * DAY
    columns = ledger.predictors(members, since, short)
    report = trials.split(names, arms) | {"outcome": f"{label} in {experiment.long_days} days"}

    def enough(arms: np.ndarray) -> bool:
        return bool(np.bincount(arms, minlength=len(names)).min() >= FEWEST_IN_ARM)

    if not enough(arms):
        return report | {"obstacle": f"Figures need at least {FEWEST_IN_ARM} members in each arm."}
    seen = {metric: columns[metric] for metric in METRICS if np.ptp(columns[metric])}
    report["metrics"] = trials.short_term(names, arms, seen)
    try:
        index = _learn(experiment, ledger)
    except surrogates.Unfit as cause:
        return report | {"obstacle": str(cause)}
    if not enough(arms[ripe := since + short <= now]):
        wait = (
            f"{FEWEST_IN_ARM} members of each arm have been in it for {experiment.short_days} days"
        )
        return report | {"obstacle": f"The long-term effect can be estimated once {wait}."}
    outcome = np.where(since + long <= now, ledger.total(label, members, since, long), np.nan)
    columns = {name: own[ripe] for name, own in columns.items()}
    return report | trials.long_term(
        names, arms[ripe], index, columns, outcome[ripe], FEWEST_IN_ARM
    )


def judged(experiment: Experiment) -> trials.Figures:
    """By the back-tests of every experiment with the same outcome over the same periods."""
    alike = Experiment.objects.filter(
        outcome=experiment.outcome, short_days=experiment.short_days, long_days=experiment.long_days
    )
    tests = [
        test | {"experiment": name}
        for name, report in alike.reverse().values_list("name", "report")
        for test in verdicts.tests_in(report)
    ]
    return verdicts.judged(experiment.report or {"obstacle": "It is being worked out."}, tests)


def _report_all(progress: Progress) -> str:
    if not (experiments := list(Experiment.objects.defer("report"))):
        return "There are no experiments."
    ledger, now = Ledger(), timezone.now()
    for done, experiment in enumerate(experiments):
        progress(done, len(experiments))
        report = work_out(experiment, ledger, now.timestamp())
        Experiment.objects.filter(pk=experiment.pk).update(report=report, reported_at=now)
    return f"Reported on {count_of(len(experiments), 'experiment')}."


JOB = JobKind(REPORTS, "Experiment reports", LONG, _report_all, every=3_600)
