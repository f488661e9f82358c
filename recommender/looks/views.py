"""The pages of looks, outfits, comparisons and their report."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.browsing.filters import Filters
from catalog.models import Product
from catalog.products import in_order
from catalog.vision import encoded
from recommender.looks import comparing, files, matches, outfits, panels, ready, report
from recommender.looks.models import Comparison, Outfit
from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.models import Job
from stylespace.core.pages import back, first_id, ids_in, page_of, wants_csv
from stylespace.core.roles import Request, for_stylists
from stylespace.core.tables.writing import csv_response

FOUND = 12


def _pictured(sets: Sequence[Any]) -> list[tuple[Any, list[Product]]]:
    products = {p.pk: p for p in in_order([pk for own in sets for pk in own.products])}
    return [(own, [products[pk] for pk in own.products]) for own in sets]


def _updating() -> bool:
    return any(job.owed for job in Job.objects.filter(name=ready.LOOKS))


@for_stylists
def looks(request: Request) -> HttpResponseBase:
    rows = _pictured(ready.ready_made())
    if wants_csv(request):
        cells = ((look.key, look.name, piece.sku) for look, pieces in rows for piece in pieces)
        return csv_response("looks", ["outfit", "name", "sku"], cells)
    context = {"rows": rows, "caveat": matches.caveat(matches.current()), "updating": _updating()}
    return render(request, "recommender/looks/looks.html", context)


@for_stylists
def outfit_list(request: Request) -> HttpResponseBase:
    found = outfits.named(request.GET.get("q", ""), removed="removed" in request.GET)
    if wants_csv(request):
        return csv_response("outfits", files.EXPORT.header, files.rows(found))
    page = page_of(request, found, 24)
    context = {"page": page, "rows": _pictured(list(page))}
    return render(request, "recommender/looks/outfits.html", context)


@for_stylists
def edit_outfit(request: Request, pk: int | None = None) -> HttpResponse:
    """The outfit so far lives in the address, until it is saved."""
    outfit = get_object_or_404(Outfit, pk=pk) if pk else Outfit(products=())
    typed = request.POST if request.method == "POST" else request.GET
    name = typed.get("name", outfit.name)[: limits.NAME_CHARACTERS]
    ids = ids_in(typed.getlist("piece")) if typed.keys() & {"piece", "name"} else outfit.products
    kept = [own for own in dict.fromkeys(ids) if own != first_id(typed, "without")]
    pieces, error = in_order(kept[: outfits.PIECES + 1]), ""
    ids = [piece.pk for piece in pieces]
    if request.method == "POST":
        try:
            messages.success(request, f"Saved “{outfits.save(outfit, name, ids, request.user)}”.")
            return redirect("outfits")
        except Refused as refusal:
            error = str(refusal)
    context: dict[str, Any] = {"outfit": outfit, "name": name, "pieces": pieces, "error": error}
    if (filters := Filters(request.GET)).text or not ids:
        context["found"] = in_order(
            [own for own in filters.ids()[:FOUND].tolist() if own not in ids]
        )
    else:
        matcher = matches.current()
        context |= panels.offered(request, matcher, ids, matches.shelf_for(matcher))
    return render(request, "recommender/looks/outfit.html", context)


@for_stylists
@require_POST
def remove_outfit(request: Request, pk: int) -> HttpResponse:
    outfit = get_object_or_404(Outfit, pk=pk)
    outfits.set_removed(outfit, "restore" not in request.POST)
    done = "is under “Removed”, and can be put back" if outfit.removed else "is back"
    messages.success(request, f"“{outfit}” {done}.")
    return back(request)


@for_stylists
def compare(request: Request) -> HttpResponse:
    if request.method == "POST":
        if "undo" in request.POST:
            comparing.take_back(request.user)
        else:
            ids = (first_id(request.POST, name) for name in comparing.Question._fields)
            asked = comparing.Question(*(get_object_or_404(Product, pk=own) for own in ids))
            comparing.answer(asked, request.POST.get("answer", ""), request.user)
        return redirect("compare")
    question = comparing.next_question(request.user)
    sides = [("proposed", question.proposed), ("other", question.other)] if question else []
    context = {
        "question": question,
        # Either may be on the left, or the side would give the proposal away.
        "sides": sides[:: -1 if question and sum(piece.pk for piece in question) % 2 else 1],
        "answered": Comparison.objects.filter(user=request.user).count(),
        "updating": _updating(),
    }
    return render(request, "recommender/looks/compare.html", context)


@for_stylists
def accuracy(request: Request) -> HttpResponseBase:
    figures = report.current()
    if wants_csv(request):
        tables = (("methods", "name"), ("distances", "distance"), ("sources", "name"))
        cells = (
            (table, row[key], name, value)
            for table, key in tables
            for row in figures[table]
            for name, value in row.items()
            if name not in (key, "title")
        )
        return csv_response("complements-report", ["table", "row", "figure", "value"], cells)
    tallest = max((max(row["partners"], row["others"]) for row in figures["distances"]), default=0)
    context = figures | {"tallest": tallest, "photos": encoded.notice(), "updating": _updating()}
    return render(request, "recommender/looks/report.html", context)
