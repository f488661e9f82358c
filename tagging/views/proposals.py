"""The admin's page of taggers' proposals."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from catalog.models import Attribute
from stylespace.core.errors import Refused
from stylespace.core.pages import form_page, posted, wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response
from tagging import proposals
from tagging.models import Proposal
from tagging.views.forms import DefinedForm, NewAttributeForm, ValueForm


@for_admins
def overview(request: Request) -> HttpResponseBase:
    groups = proposals.open_groups()
    if wants_csv(request):
        rows = (
            (g.kind, str(g.attribute or ""), g.first.name, len(g.proposals), " / ".join(g.notes))
            for g in groups
        )
        return csv_response("proposals", ["kind", "attribute", "name", "count", "notes"], rows)
    return render(request, "tagging/proposals.html", {"groups": groups})


def group_or_404(pk: int) -> proposals.Group:
    proposal = get_object_or_404(Proposal, pk=pk)
    group = next((group for group in proposals.open_groups() if proposal in group.proposals), None)
    if group is None:
        raise Refused("This proposal has already been dealt with.")
    return group


@for_admins
def decide(request: Request, pk: int) -> HttpResponse:
    group = group_or_404(pk)
    if "close" in request.POST:
        proposals.close(group)
        return redirect("proposals")

    def save(form: DefinedForm) -> HttpResponse:
        campaign = proposals.accept(group, request.user, **form.typed())
        started = f", and started the campaign “{campaign.name}”" if campaign else ""
        messages.success(request, f"Added {form.cleaned_data['name']}{started}.")
        return redirect("proposals")

    shown: dict[str, Any] = {"name": group.first.name, "kind": Attribute.Kind.ONE}
    form = (ValueForm if group.attribute else NewAttributeForm)(initial=shown, **posted(request))
    title = f"Add to {group.attribute}" if group.attribute else "New attribute"
    return form_page(request, form, save, title=title, submit="Add it and start the backfill")
