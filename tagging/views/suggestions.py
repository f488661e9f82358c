"""How right the suggestions are, accepting them in bulk, and the tags that they contradict."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from catalog.models import Product
from stylespace.core.jobs.running import owed
from stylespace.core.pages import back, first_id, page_of, wants_csv
from stylespace.core.panels import Panel
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response
from tagging.ballots import note_peek
from tagging.suggestions import accepting, guesses, naming, reporting, showing

SHOWN = 24


def _state() -> dict[str, Any]:
    return {"notice": naming.notice(), "updating": owed().filter(name=guesses.JOB.name).exists()}


@for_admins
def overview(request: Request) -> HttpResponseBase:
    rows = reporting.accuracy()
    if wants_csv(request):
        keys = ("examples", "accuracy", "commonest", "sure", "sure_accuracy", "waiting", "verdict")
        table = ([row[key] for key in ("name", *keys)] for row in rows)
        return csv_response("suggestion-accuracy", ("attribute", *keys), table)
    return render(request, "tagging/suggestions.html", {"rows": rows, **_state()})


@for_admins
def one_attribute(request: Request, pk: int) -> HttpResponse:
    row = next((row for row in reporting.accuracy() if row["attribute"] == pk), None)
    if row is None:
        raise Http404
    if request.method == "POST":
        done = accepting.accept(
            pk, min(first_id(request.POST, "precision"), 100) / 100, request.user
        )
        messages.success(request, f"{done}.", "undoable")
        return redirect("suggestions")
    bars = {round(100 * p): accepting.bar_for(pk, row, p) for p in accepting.PRECISIONS}
    wanted = first_id(request.GET, "precision")
    wanted = wanted if wanted in bars else 95 if bars[95] else 90
    bar = bars[wanted]
    sure = accepting.above(pk, bar.confidence) if bar else []
    suggester = showing.Suggester()
    least_sure = [
        (product, f"{showing.spelled(suggester.taxonomy, pk, s['values'])} · {s['confidence']:.0%}")
        for product, s in suggester.unanswered(
            sorted(Product.objects.filter(pk__in=sure[:SHOWN]), key=lambda p: sure.index(p.pk)), pk
        )
    ]
    note_peek(request.user, [product.pk for product, _ in least_sure])
    context = {
        "row": row,
        "levels": [(level, n, right / n if n else None) for level, n, right in row["levels"]],
        "precisions": list(bars),
        "wanted": wanted,
        "bar": bar,
        "count": len(sure),
        "least_sure": least_sure,
    }
    return render(request, "tagging/attribute_suggestions.html", context | _state())


@for_admins
def doubts(request: Request) -> HttpResponseBase:
    if request.method == "POST":
        product, attribute = (first_id(request.POST, name) for name in ("product", "attribute"))
        done = reporting.settle(product, attribute, "change" in request.POST, request.user)
        messages.success(request, done)
        return back(request)
    if wants_csv(request):
        keys = ("tagged", "suggested", "confidence")
        every = reporting.described(reporting.standing_doubts(every=True))
        table = ([d["product"].sku, d["name"], *(d[key] for key in keys)] for d in every)
        return csv_response("doubted-tags", ("sku", "attribute", *keys), table)
    page = page_of(request, reporting.standing_doubts(), SHOWN)
    page.object_list = reporting.described(list(page))
    note_peek(request.user, [doubt["product"].pk for doubt in page])
    more = page.paginator.count == reporting.LISTED
    return render(request, "tagging/doubts.html", {"page": page, "more": more, **_state()})


def _panel(request: Request, product: Product) -> dict[str, Any] | None:
    if not request.user.is_admin:
        return None
    suggester = showing.Suggester()
    taxonomy = suggester.taxonomy
    rows = [
        s
        | {
            "name": showing.name_of(taxonomy, s["attribute"]),
            "spelled": showing.spelled(taxonomy, s["attribute"], s["values"]),
        }
        for _, s in suggester.unanswered([product])
        if s["prefill"] or s["conflict"]
    ]
    doubted = reporting.doubts([product.pk])
    if rows or doubted:
        note_peek(request.user, [product.pk])
        return {"product": product, "rows": rows, "doubted": doubted}
    return None


PANEL = Panel("tagging/suggestions_panel.html", _panel, position=11, place="beside")
