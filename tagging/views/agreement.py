"""The agreement reports."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from catalog.models import Value
from catalog.products import in_order
from catalog.taxonomy import index
from stylespace.core.jobs.running import owed
from stylespace.core.pages import page_of, wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response
from tagging import refitting
from tagging.reports import stored
from tagging.reports.agreement import Figures, verdict
from tagging.views.taxonomy import attribute_or_404

PHOTOS = 6


def _value(pk: int) -> Value | None:
    return index.current().value(pk) if pk else None


def _confusions(found: list[Figures]) -> list[Figures]:
    products = {p.pk: p for p in in_order([pk for c in found for pk in c["examples"][:PHOTOS]])}
    return [
        confusion
        | {
            "sides": [_value(confusion["second"]), _value(confusion["first"])],
            "pieces": [products[pk] for pk in confusion["examples"][:PHOTOS]],
        }
        for confusion in found
    ]


@for_admins
def by_attribute(request: Request) -> HttpResponse:
    report = stored.read("agreement")
    measured = report.figures.get("attributes", {})
    rows = [(a, measured[str(a.pk)]) for a in index.current().attributes if str(a.pk) in measured]
    rows.sort(key=lambda row: (row[1]["alpha"] is None, row[1]["alpha"] or 0))
    confusions = [confusion for _, figures in rows for confusion in figures["confusions"][:2]]
    context = {
        "report": report,
        "updating": owed().filter(name__in=[stored.JOB.name, refitting.JOB.name]).exists(),
        "rows": [(attribute, figures, verdict(figures)) for attribute, figures in rows],
        "confusions": _confusions(sorted(confusions, key=lambda c: -c["products"])[:5]),
    }
    return render(request, "tagging/agreement.html", context)


@for_admins
def one_attribute(request: Request, pk: int) -> HttpResponseBase:
    attribute, report = attribute_or_404(pk), stored.read("agreement")
    figures = report.figures.get("attributes", {}).get(str(attribute.pk), {})
    values = [
        (_value(pk), *rest) for pk, *rest in sorted(figures.get("values", []), key=lambda v: v[2])
    ]
    if wants_csv(request):
        rows = ((value.name if value else index.NONE, *rest) for value, *rest in values)
        return csv_response("values", ["value", "votes", "positive_agreement"], rows)
    versions = figures.get("versions", {})
    edits = [
        (wording, versions.get(str(wording.version - 1)), versions.get(str(wording.version)))
        for wording in attribute.wordings.order_by("-version")
    ]
    context = {
        "attribute": attribute,
        "figures": figures,
        "verdict": verdict(figures),
        "values": values,
        "confusions": _confusions(figures.get("confusions", [])),
        "edits": edits,
    }
    return render(request, "tagging/agreement_attribute.html", context)


@for_admins
def by_tagger(request: Request) -> HttpResponseBase:
    records, pairs = stored.records(), stored.pairs()
    if wants_csv(request) and "pairs" in request.GET:
        return csv_response("pairs", stored.PAIR, (list(pair.values()) for pair in pairs))
    if wants_csv(request):
        return csv_response("taggers", stored.RECORD, (list(own.values()) for own in records))
    context = {"page": page_of(request, records), "pairs": pairs[:50]}
    return render(request, "tagging/agreement_taggers.html", context)
