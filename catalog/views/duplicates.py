"""The page on which an admin goes through likely duplicates."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from catalog.duplicates import reviewing
from catalog.duplicates.models import Duplicate
from catalog.vision import encoded
from stylespace.core.jobs.running import owed
from stylespace.core.pages import back, first_id, page_of, wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response


@for_admins
def pair_list(request: Request) -> HttpResponseBase:
    dismissed = "dismissed" in request.GET
    pairs = reviewing.pairs(dismissed)
    if product := first_id(request.GET, "product"):
        pairs = pairs.filter(Q(first=product) | Q(second=product))
    if wants_csv(request):
        return csv_response("duplicates", reviewing.EXPORT.header, reviewing.rows_of(pairs))
    context = {
        "page": page_of(request, pairs, 10),
        "dismissed": dismissed,
        "narrowed": product,
        "photos": encoded.notice(),
        "looking": owed().filter(name=reviewing.JOB.name).exists(),
    }
    return render(request, "catalog/duplicates.html", context)


@for_admins
@require_POST
def decide(request: Request, pk: int) -> HttpResponse:
    pair = get_object_or_404(Duplicate, pk=pk)
    if "archive" in request.POST:
        done = reviewing.archive(pair, request.POST["archive"], request.user)
        messages.success(request, f"{done}.", "undoable")
    else:
        reviewing.dismiss(pair, dismissed := "restore" not in request.POST)
        verdict = "are not duplicates" if dismissed else "are back on the list"
        messages.success(request, f"{pair.first.sku} and {pair.second.sku} {verdict}.")
    return back(request)
