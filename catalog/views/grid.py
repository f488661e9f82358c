"""The photo grid, and what an admin does to many products at once."""

from functools import partial

import numpy as np
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog import categories, products
from catalog.browsing import facets
from catalog.browsing.filters import Filters
from catalog.browsing.listing import SORTS
from catalog.files.products import exporting
from catalog.models import Keyword, Product
from stylespace.core import limits, shop
from stylespace.core.errors import Refused
from stylespace.core.pages import back, ids_in, page_of, wants_csv
from stylespace.core.roles import Request, for_admins, for_staff
from stylespace.core.tables.writing import csv_response
from stylespace.core.templatetags.pages import money


@for_staff
def grid(request: Request) -> HttpResponseBase:
    query = request.GET.copy()
    if "from" in query or "to" in query:
        ends = [query.pop(end, [""])[0] for end in ("from", "to")]
        if any(ends):
            query.setlist("price", ["-".join(ends)])
            return redirect(f"{reverse('products')}?{query.urlencode()}")
    # Taggers answer blind, so only other roles see who has which tag.
    filters = Filters(query, by_tags=request.user.can_style)
    if wants_csv(request) and request.user.can_style:
        return csv_response("products", exporting.HEADER, exporting.rows_of(filters.ids().tolist()))
    page = page_of(request, filters.ids(), 48)
    page.object_list = products.in_order(np.asarray(page.object_list).tolist())
    context = {
        "filters": filters,
        "page": page,
        "facets": facets.facets(filters, partial(money, currency=shop.current().currency)),
        "statuses": facets.statuses(filters),
        "keywords": Keyword.objects.filter(pk__in=filters.keywords),
        "sorts": SORTS.items(),
    }
    return render(request, "catalog/grid.html", context)


def ticked(request: Request) -> list[int]:
    """The products ticked in the grid, or all that its filters give."""
    if request.POST.get("everything"):
        chosen = Filters(request.GET).ids().tolist()
    else:
        chosen = ids_in(request.POST.getlist("product"))
    if not chosen:
        raise Refused("Tick some products first.")
    return chosen


@for_admins
@require_POST
def change_many(request: Request) -> HttpResponse:
    chosen = ticked(request)
    if (status := request.POST.get("status", "")) in Product.Status.values:
        done = products.set_status(chosen, status, request.user)
    else:
        name = request.POST.get("category", "").strip()
        if not 0 < len(name) <= limits.NAME_CHARACTERS or "\0" in name:
            raise Refused("Type the category to put them in.")
        done = categories.assign(chosen, name, request.user)
    messages.success(request, f"{done}.", "undoable")
    return back(request)
