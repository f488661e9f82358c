"""The audit page."""

from django.http import HttpResponseBase
from django.shortcuts import render

from stylespace.core.audit import actions, reading
from stylespace.core.models import User
from stylespace.core.pages import first_id, wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response

PAGE = 50


@for_admins
def index(request: Request) -> HttpResponseBase:
    person, kind = first_id(request.GET, "person"), request.GET.get("kind", "")
    if wants_csv(request):
        return csv_response("audit", reading.HEADER, reading.rows(reading.entries(person, kind)))
    # Paged by id, since counting or skipping rows would slow down as the log grows.
    found = reading.named(
        reading.entries(person, kind, first_id(request.GET, "before"))[: PAGE + 1]
    )
    context = {
        "entries": found[:PAGE],
        "older": found[PAGE:] and found[PAGE - 1].pk,
        "people": User.objects.order_by("key").values_list("pk", "username"),
        "kinds": actions.kinds(),
        "person": person,
        "kind": kind,
    }
    return render(request, "core/audit.html", context)
