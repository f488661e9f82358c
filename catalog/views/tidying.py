"""The pages that tidy categories and keywords, and the log that undoes it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog import categories, changes, keywords
from catalog.files import categories as category_file
from catalog.files import keywords as keyword_file
from catalog.models import Category, Change, Keyword, Product
from catalog.taxonomy import index
from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.names import tidy
from stylespace.core.pages import back, form_page, ids_in, page_of, posted, wants_csv
from stylespace.core.plurals import HAS, count_of
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response


def _name_field(label: str, options: str, **more: Any) -> forms.CharField:
    widget = forms.TextInput({"list": options, "autocomplete": "off"})
    return forms.CharField(label=label, max_length=limits.NAME_CHARACTERS, widget=widget, **more)


class MergeForm(forms.Form):
    name = _name_field("Merge the ticked ones into", "categories")


class RenameForm(forms.Form):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS)


class MapForm(forms.Form):
    attribute = _name_field("Map the ticked ones to the attribute", "attributes")
    value = _name_field(
        "and the value (or leave empty to keep each name)", "values", required=False
    )


@for_admins
def category_list(request: Request) -> HttpResponseBase:
    if wants_csv(request):
        export = category_file.EXPORT
        return csv_response(export.name, export.header, export.default_rows())

    def merge(form: MergeForm) -> HttpResponse:
        ticked = list(Category.objects.filter(pk__in=ids_in(request.POST.getlist("category"))))
        target = categories.merge(ticked, form.cleaned_data["name"], request.user)
        messages.success(request, f"Merged into {target}. Later imports keep this.", "undoable")
        return redirect("categories")

    context = {
        "rows": category_file.listed(),
        "none": Product.objects.filter(category=None).count(),
        "categories": index.current().categories,
    }
    return form_page(
        request, MergeForm(**posted(request)), merge, "catalog/categories.html", **context
    )


@for_admins
def rename_category(request: Request, pk: int) -> HttpResponse:
    category = get_object_or_404(Category, pk=pk)

    def save(form: RenameForm) -> HttpResponse:
        categories.rename(category, form.cleaned_data["name"], request.user)
        return redirect("categories")

    form = RenameForm(initial={"name": category.name}, **posted(request))
    return form_page(request, form, save, title=f"Rename {category}")


@for_admins
def keyword_list(request: Request) -> HttpResponseBase:
    listed = keywords.counted(request.GET.get("q", ""))
    if wants_csv(request):
        return csv_response("keywords", keyword_file.EXPORT.header, keyword_file.rows(listed))
    ticked = list(Keyword.objects.filter(pk__in=ids_in(request.POST.getlist("keyword"))))
    if request.method == "POST" and not ticked:
        raise Refused("Tick some keywords first.")
    if "unmap" in request.POST:
        keywords.unmap(ticked, request.user)
        messages.success(request, "They are plain keywords again.", "undoable")
        return back(request)

    def save(form: MapForm) -> HttpResponse:
        attribute, value = (tidy(form.cleaned_data[name]) for name in ("attribute", "value"))
        clashes = keywords.map_to(ticked, attribute, value, request.user)
        done = f"Mapped {count_of(len(ticked), 'keyword')} to {attribute}."
        messages.success(request, done, "undoable")
        if clashes:
            messages.warning(
                request,
                f"{attribute} takes one value, and {count_of(clashes, 'product', HAS)} "
                "keywords for several. Those get no tag from their keywords.",
            )
        return back(request)

    taxonomy = index.current()
    context = {
        "page": page_of(request, listed.select_related("value__attribute"), 100),
        "attributes": taxonomy.attributes,
        "values": sorted({v.name for a in taxonomy.attributes for v in taxonomy.values(a)})[:1000],
    }
    return form_page(request, MapForm(**posted(request)), save, "catalog/keywords.html", **context)


@for_admins
def change_log(request: Request) -> HttpResponseBase:
    log = Change.objects.select_related("user", "undone_by").defer("steps").order_by("-pk")
    if wants_csv(request):
        rows = log.values_list("at", "user__username", "description", "undone_at")
        return csv_response("changes", ["at", "by", "change", "undone_at"], rows)
    return render(request, "catalog/changes.html", {"page": page_of(request, log)})


@for_admins
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    change = get_object_or_404(Change, pk=pk)
    changes.undo(change, request.user)
    messages.success(request, f"Undid: {change.description}.")
    return redirect("changes")
