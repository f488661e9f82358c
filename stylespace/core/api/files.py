"""Imports, from upload to confirmation, and exports."""

from typing import Any

from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.exceptions import PermissionDenied

from stylespace.core import limits
from stylespace.core.api import roles_of
from stylespace.core.api.routing import ADMINS, STAFF, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, model_shape, name, names, shape
from stylespace.core.errors import Refused
from stylespace.core.models import Import
from stylespace.core.roles import allowed
from stylespace.core.tables import importing
from stylespace.core.tables.kinds import EXPORTS, Wanted
from stylespace.core.tables.table import Spelling
from stylespace.core.tables.writing import csv_response
from stylespace.core.views.files import SpellingForm, UploadForm

_SUMMARY = "id kind name state error done total created_at"
ImportRow = model_shape("Import", Import, _SUMMARY, by=s.CharField(source="user", allow_null=True))
Reported = model_shape("ImportWithReport", Import, f"{_SUMMARY} spelling report")
Which = shape(
    "ImportFilter",
    kind=name(required=False),
    state=s.ChoiceField(Import.State.values, required=False),
)
Confirmation = shape("ImportConfirmation", skip_invalid=s.BooleanField(default=False))
Export = shape(
    "Export",
    name=s.CharField(),
    about=s.CharField(),
    header=names(),
    choices=s.DictField(child=names(), help_text="Its own options. The first is the default."),
)
Options = shape(
    "ExportOptions",
    only=names(required=False, help_text="The SKUs or members to keep."),
    top=s.IntegerField(min_value=1, max_value=limits.LIST_LENGTH, required=False),
    count=s.IntegerField(min_value=1, required=False),
    by=name(required=False),
    strategy=name(required=False),
)


@endpoint(ADMINS, takes=Which, lists=ImportRow)
def imports(call: Call) -> Any:
    return Import.objects.filter(**call.typed).select_related("user").order_by("-pk")


@endpoint(ADMINS, takes=form_shape("Upload", UploadForm), gives=Reported, status=201)
def upload(call: Call) -> Import:
    """The file is checked in the background. Confirm it once its state is `checked`."""
    return importing.upload(**checked(UploadForm, call.typed).cleaned_data, user=call.user)


@endpoint(ADMINS, gives=Reported)
def one_import(call: Call, pk: int) -> Import:
    return get_object_or_404(Import, pk=pk)


@endpoint(ADMINS, takes=form_shape("Spelling", SpellingForm))
def check_again(call: Call, pk: int) -> None:
    """Checks the file again, reading its dates, decimals or text as you say."""
    spelling = Spelling(**checked(SpellingForm, call.typed).cleaned_data)
    importing.check_again(get_object_or_404(Import, pk=pk), spelling)


@endpoint(ADMINS, takes=Confirmation)
def confirm(call: Call, pk: int) -> None:
    importing.confirm(get_object_or_404(Import, pk=pk), **call.typed)


@endpoint(ADMINS)
def resume(call: Call, pk: int) -> None:
    importing.resume(get_object_or_404(Import, pk=pk))


@endpoint(ADMINS)
def discard(call: Call, pk: int) -> None:
    importing.discard(get_object_or_404(Import, pk=pk))


@endpoint(STAFF, lists=Export)
def exports(call: Call) -> Any:
    """Those that your role may download."""
    return [kind for kind in EXPORTS.values() if allowed(roles_of(call.request), kind.roles)]


@endpoint(STAFF, takes=Options, file="text/csv")
def export(call: Call, name: str) -> HttpResponseBase:
    if name not in EXPORTS:
        raise Http404
    kind, typed = EXPORTS[name], call.typed
    if not allowed(roles_of(call.request), kind.roles):
        raise PermissionDenied("Your role does not allow this.")
    query = call.request.query_params
    choices = {option: query.get(option) or among[0] for option, among in kind.choices.items()}
    for option, choice in choices.items():
        if choice not in kind.choices[option]:
            raise Refused(f"“{option}” is one of: {', '.join(kind.choices[option])}.")
    wanted = Wanted(
        only=frozenset(typed["only"]) if "only" in typed else None,
        top=typed.get("top", kind.top),
        choices=choices,
        count=min(typed.get("count", 0), kind.most_count),
    )
    return csv_response(name, kind.header, kind.rows(wanted))
