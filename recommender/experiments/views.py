"""The pages for experiments."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recommender.candidates.desk import Desk
from recommender.engine.trials import Figures
from recommender.experiments import assigning, plot, reporting, verdicts
from recommender.experiments.forms import FilesForm, StartForm
from recommender.experiments.models import Experiment
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.running import owed
from stylespace.core.pages import form_page, page_of, posted, wants_csv
from stylespace.core.panels import Panel
from stylespace.core.roles import Request, for_admins, for_stylists
from stylespace.core.tables.writing import csv_lines, csv_response

HEADER = ("experiment", "arm", "figure", "value", "standard_error", "low", "high")


def _rows(report: Figures) -> Iterator[tuple[Any, ...]]:
    def row(of: Figures, figure: str, own: Figures) -> tuple[Any, ...]:
        return of.get("experiment"), of["arm"], figure, *(own[key] for key in HEADER[3:])

    for arm in report["arms"]:
        yield None, arm["name"], "members", arm["members"], None, None, None
    for own in report["metrics"]:
        yield from (row(own, f"{own['metric']}: {k}", own[k]) for k in ("mean", "effect") if own[k])
    for own in report["effects"]:
        standing = "" if report["validated"] else " (not validated)"
        yield row(own, f"expected effect{standing}", own["expected"])
    for own in report["back_tests"]:
        yield from (row(own, f"back-test: {k}", own[k]) for k in ("predicted", "observed"))


def _shown(report: Figures) -> dict[str, Any]:
    return {"report": verdicts.in_words(report), "plot": plot.back_test(report["back_tests"])}


@for_stylists
def every(request: Request) -> HttpResponseBase:
    experiments = Experiment.objects.all()
    if wants_csv(request):
        header = ("name", "arms", "share", "started_at", "ended_at")
        rows = (
            (e.name, "; ".join(map(str, e.arms)), e.share, e.started_at, e.ended_at)
            for e in experiments
        )
        return csv_response("experiments", header, rows)
    return render(request, "experiments/list.html", {"page": page_of(request, experiments)})


@for_admins
def start(request: Request) -> HttpResponse:
    form = StartForm(**posted(request))
    return form_page(request, form, lambda form: redirect(form.start()), "experiments/start.html")


@for_stylists
def one(request: Request, pk: int) -> HttpResponseBase:
    experiment = get_object_or_404(Experiment, pk=pk)
    if request.method == "POST":
        want(assigning.REPORTS)
        return redirect(experiment)
    report = reporting.judged(experiment)
    if wants_csv(request):
        return csv_response("experiment", HEADER, _rows(report))
    context = {"experiment": experiment, "updating": owed().filter(name=assigning.REPORTS).exists()}
    return render(request, "experiments/experiment.html", context | _shown(report))


@for_stylists
def members(request: Request, pk: int) -> HttpResponseBase:
    experiment = get_object_or_404(Experiment, pk=pk)
    names = [str(arm) for arm in experiment.arms]
    own = experiment.assignments.order_by("member").values_list("member__code", "arm", "at")
    rows = ((code, names[arm], at) for code, arm, at in own)
    return csv_response("assignments", ("member", "arm", "at"), rows)


@for_admins
@require_POST
def end(request: Request, pk: int) -> HttpResponse:
    return redirect(assigning.end(get_object_or_404(Experiment, pk=pk)))


@for_stylists
def from_files(request: Request) -> HttpResponse:
    def show(form: FilesForm) -> HttpResponse:
        report = form.analyse()
        # Nothing is stored, so the download travels in the page.
        download = quote("\ufeff" + "".join(csv_lines(HEADER, _rows(report))))
        context = {"name": form.cleaned_data["experiment"].name, "download": download}
        return render(request, "experiments/analysis.html", context | _shown(report))

    return form_page(
        request,
        FilesForm(**posted(request)),
        show,
        title="Analyse an experiment from files",
        lead="For one that was run elsewhere. The files, CSV or Excel, are not kept.",
        submit="Analyse",
    )


def _her_arm(request: Request, desk: Desk) -> dict[str, Any] | None:
    if desk.arm is None:
        return None
    hers = assigning.running().filter(assignments__member=desk.member).first()
    return {"experiment": hers, "arm": desk.arm} if hers else None


PANEL = Panel("experiments/panel.html", _her_arm, 90, "beside", "member")
