"""The report on whether the recommendations work."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import redirect, render

from recommender.candidates.outcomes import JOB
from recommender.models import Stage
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.running import owed
from stylespace.core.pages import wants_csv
from stylespace.core.roles import Request, for_stylists
from stylespace.core.tables.writing import csv_response


def _flat(figures: Any, name: str = "") -> Iterator[tuple[Any, ...]]:
    if isinstance(figures, list):
        for part in figures:
            yield from _flat(part, f"{name} {part.get('name') or part['known']}")
    elif isinstance(figures, dict) and "cases" in figures:
        yield name.strip(), figures["mean"], figures["low"], figures["high"], figures["cases"]
    elif isinstance(figures, dict):
        for key in sorted(figures):
            yield from _flat(figures[key], f"{name} {key}")


@for_stylists
def report(request: Request) -> HttpResponseBase:
    if request.method == "POST":
        want(JOB.name)
        return redirect("outcomes")
    stage = Stage.objects.filter(name=JOB.name).last()
    figures = stage.figures if stage else {}
    if wants_csv(request):
        return csv_response("results", ["figure", "value", "low", "high", "cases"], _flat(figures))
    context = {"stage": stage, "updating": owed().filter(name=JOB.name).exists(), **figures}
    return render(request, "recommender/outcomes.html", context)
