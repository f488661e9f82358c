"""The back-test's report as a table, for the page and the `evaluate` command."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from recommender.models import Stage
from recommender.space import jobs
from stylespace.core.jobs.asking import want

HEADER = (
    *("strategy", "group", "members", "recall_at_40", "recall_low", "recall_high"),
    *("ndcg_at_40", "ndcg_low", "ndcg_high", "coverage", "variety", "dislike_rate", "auto"),
)


@transaction.atomic
def ask_again() -> None:
    """However little has changed since the last one."""
    if stage := Stage.objects.filter(name=jobs.BACKTEST).last():
        stage.figures["outdated"] = True
        stage.save()
    want(jobs.BACKTEST)


def rows(report: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    def interval(figure: dict[str, Any]) -> tuple[Any, ...]:
        return figure["mean"], figure["low"], figure["high"]

    strategies = sorted(report.get("strategies", {}).items())
    for name, own in strategies:
        shares = (own["coverage"], own["variety"], own["dislike_rate"])
        figures = (*interval(own["recall"]), *interval(own["ndcg"]), *shares)
        yield (
            name,
            "all",
            own["recall"]["members"],
            *figures,
            "yes" if name == report["auto"] else "no",
        )
    for name, own in strategies:
        groups = {f"{liked} liked before": figure for liked, figure in by_history(own)}
        for group, figure in (groups | {"new products": own["new_products"]}).items():
            yield name, group, figure["members"], *interval(figure), *[None] * 7


def by_history(figures: dict[str, Any]) -> list[tuple[str, Any]]:
    """In rising order, which PostgreSQL's JSON does not keep."""
    return sorted(figures["by_history"].items(), key=lambda item: (item[0].endswith("+"), item[0]))
