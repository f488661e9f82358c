"""The taxonomy editor's lists and forms."""

import re
from collections import Counter
from difflib import get_close_matches

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog.browsing import listing
from catalog.models import Attribute, Value
from catalog.taxonomy import editing, index, restructuring, starter
from stylespace.core.errors import Refused, fingerprint
from stylespace.core.pages import form_page, posted, wants_csv
from stylespace.core.plurals import count_of
from stylespace.core.roles import Request, for_admins, for_staff
from stylespace.core.tables.writing import csv_response
from tagging import examples, proposals, splitting
from tagging.reports import stored
from tagging.views.forms import (
    AttributeForm,
    NewAttributeForm,
    NewValueForm,
    ValueForm,
    attribute_as_typed,
)


def attribute_or_404(pk: int) -> Attribute:
    if pk not in index.current().all_attributes:
        raise Http404
    return index.current().attribute(pk)


def value_or_404(pk: int) -> Value:
    if pk not in index.current().all_values:
        raise Http404
    return index.current().value(pk)


@for_staff
def overview(request: Request) -> HttpResponse:
    taxonomy = index.current()
    # An import scopes its attributes to wherever it saw them, which would hide the gaps.
    defined = [attribute for attribute in taxonomy.attributes if attribute.definition]
    scoped = {pk for attribute in defined for pk in taxonomy.scope(attribute)}
    sizes = Counter(listing.current().category.tolist())
    unscoped = [c for c in taxonomy.categories if scoped and sizes[c.pk] and c.pk not in scoped]
    names = {attribute.name: attribute for attribute in defined}
    context = {
        "twins": [
            (attribute, names[name])
            for attribute in taxonomy.attributes
            if not attribute.definition
            for name in get_close_matches(attribute.name, names, n=1, cutoff=0.9)
        ],
        "unscoped": sorted(unscoped, key=lambda category: -sizes[category.pk]),
        "rows": [(a, taxonomy.values(a), _asked_of(a)) for a in taxonomy.attributes],
        "retired": [
            a for a in taxonomy.all_attributes.values() if a.retired and not a.merged_into_id
        ],
        "offer_starter": not defined,
    }
    return render(request, "tagging/taxonomy.html", context)


def _asked_of(attribute: Attribute) -> str:
    taxonomy = index.current()
    names = sorted(taxonomy.category(pk).name for pk in taxonomy.scope(attribute))
    scope = ", ".join(names) or "Everything"
    if attribute.parent_id and (triggers := taxonomy.triggers(attribute)):
        met = f"is {taxonomy.spelled(triggers)}" if attribute.parent_values else "has a value"
        return f"{scope}, if {taxonomy.attribute(attribute.parent_id)} {met}"
    return scope


@for_admins
@require_POST
def load_starter(request: Request) -> HttpResponse:
    starter.load()
    messages.success(
        request, "Loaded the starter taxonomy. Change whatever does not suit your shop."
    )
    return redirect("taxonomy")


@for_admins
def add_attribute(request: Request) -> HttpResponse:
    def save(form: NewAttributeForm) -> HttpResponse:
        return redirect("attribute", editing.add_attribute(user=request.user, **form.typed()).pk)

    form = NewAttributeForm(initial={"kind": Attribute.Kind.ONE}, **posted(request))
    return form_page(request, form, save, title="New attribute", submit="Add")


@for_staff
def attribute(request: Request, pk: int) -> HttpResponseBase:
    attribute, taxonomy = attribute_or_404(pk), index.current()
    usage, offered = splitting.usage(attribute), taxonomy.values(attribute)
    if wants_csv(request):
        rows = ((value.name, usage.get(value.pk, 0), value.definition) for value in offered)
        return csv_response("usage", ["value", "products", "definition"], rows)
    own = taxonomy.values_by_attribute.get(attribute.pk, [])
    context = {
        "attribute": attribute,
        "asked_of": _asked_of(attribute),
        "values": [(value, usage.get(value.pk, 0)) for value in offered],
        "former": [(v, taxonomy.value(v.pk), usage.get(v.pk, 0)) for v in own if v not in offered],
        "fixed": attribute.kind == Attribute.Kind.YES_NO or not request.user.is_admin,
    }
    return render(request, "tagging/attribute.html", context)


@for_admins
def edit_attribute(request: Request, pk: int) -> HttpResponse:
    attribute = attribute_or_404(pk)

    def save(form: AttributeForm) -> HttpResponse:
        editing.edit_row(attribute, request.user, form.cleaned_data["seen"], **form.typed())
        return redirect("attribute", attribute.pk)

    form = AttributeForm(initial=attribute_as_typed(attribute), **posted(request))
    return form_page(
        request, form, save, title=f"Edit {attribute}", lead=_rename_preview(attribute)
    )


def _rename_preview(row: Attribute | Value) -> str:
    votes, products, _ = splitting.touched([row])
    return (
        f"A new name shows on {count_of(votes, 'vote')} and {count_of(products, 'product')}. "
        "None is rewritten, and files that use the old name still import."
    )


@for_admins
def add_value(request: Request, pk: int) -> HttpResponse:
    attribute = attribute_or_404(pk)

    @transaction.atomic
    def save(form: NewValueForm) -> HttpResponse:
        value = editing.add_value(attribute, user=request.user, **form.typed())
        if form.cleaned_data["backfill"] and (
            campaign := proposals.backfill_value(value, request.user)
        ):
            messages.success(request, f"Products to be asked again: {len(campaign.products):,}.")
        return redirect("attribute", attribute.pk)

    form = NewValueForm(**posted(request))
    return form_page(request, form, save, title=f"New value of {attribute}", submit="Add")


@for_admins
def edit_value(request: Request, pk: int) -> HttpResponse:
    value = value_or_404(pk)

    def save(form: ValueForm) -> HttpResponse:
        photos = examples.chosen(
            value, request.POST.getlist("example"), request.FILES.getlist("photos")
        )
        editing.edit_row(
            value, request.user, form.cleaned_data["seen"], **form.typed(), examples=photos
        )
        return redirect("attribute", value.attribute_id)

    shown = {"seen": fingerprint(value), "synonyms": ", ".join(value.synonyms)}
    form = ValueForm(initial=vars(value) | shown, **posted(request))
    context = {"title": f"Edit {editing.full_name(value)}", "lead": _rename_preview(value)}
    return form_page(
        request,
        form,
        save,
        "tagging/value.html",
        value=value,
        covers=examples.on_offer(value),
        **context,
    )


@for_admins
@require_POST
def reorder(request: Request) -> HttpResponse:
    step = request.POST.get("step", "")
    found = re.fullmatch(r"(attribute|value)-(\d{1,15})-(up|down)", step)
    if found is None:
        raise Refused("Say what to move.")
    row = (attribute_or_404 if found[1] == "attribute" else value_or_404)(int(found[2]))
    restructuring.shift(row, -1 if found[3] == "up" else 1, request.user)
    page = (
        reverse("attribute", args=[row.attribute_id])
        if isinstance(row, Value)
        else reverse("taxonomy")
    )
    return redirect(f"{page}#{step}")


@for_admins
def completeness(request: Request) -> HttpResponseBase:
    taxonomy, report = index.current(), stored.read("completeness")
    used = {int(category) for own in report.figures.values() for category in own}
    categories = [(row.pk, row.name) for row in taxonomy.categories if row.pk in used]
    categories += [(0, "No category")] * (0 in used)
    rows = [
        (name, [report.figures.get(str(a.pk), {}).get(str(pk)) for a in taxonomy.attributes])
        for pk, name in categories
    ]
    if wants_csv(request):
        cells = (
            (name, attribute.name, *cell)
            for name, own in rows
            for attribute, cell in zip(taxonomy.attributes, own, strict=True)
            if cell
        )
        return csv_response(
            "completeness", ["category", "attribute", "answered", "applies_to"], cells
        )
    context = {"rows": rows, "attributes": taxonomy.attributes, "report": report}
    return render(request, "tagging/completeness.html", context)
