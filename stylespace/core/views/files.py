"""The import page with its preview, and downloads of every export."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from stylespace.core import limits
from stylespace.core.models import Import
from stylespace.core.pages import form_page, page_of, posted, wants_csv
from stylespace.core.roles import Request, allowed, for_admins, for_staff
from stylespace.core.tables import importing
from stylespace.core.tables.kinds import EXPORTS, IMPORTS
from stylespace.core.tables.report import Report
from stylespace.core.tables.table import SPELLING_CHOICES, Spelling
from stylespace.core.tables.writing import csv_response


class UploadForm(forms.Form):
    kind = forms.ChoiceField(
        label="What does the file hold?",
        choices=lambda: [(name, f"{name.title()}: {kind.about}") for name, kind in IMPORTS.items()],
        widget=forms.RadioSelect,
    )
    file = forms.FileField(
        help_text=f"Up to {limits.FILE_BYTES >> 20} MB. Nothing is written until you confirm."
    )


class SpellingForm(forms.Form):
    dates, decimal, encoding = (
        forms.ChoiceField(choices={"": "Tell from the file", **choices}, required=False)
        for choices in SPELLING_CHOICES.values()
    )


@for_admins
def index(request: Request) -> HttpResponse:
    def save(form: UploadForm) -> HttpResponse:
        entry = importing.upload(form.cleaned_data["kind"], form.cleaned_data["file"], request.user)
        return redirect("import", entry.pk)

    return form_page(
        request,
        UploadForm(initial={"kind": request.GET.get("kind", "products")}, **posted(request)),
        save,
        "core/files.html",
        page=page_of(request, Import.objects.select_related("user").order_by("-pk"), 10),
        exports=EXPORTS.values(),
    )


@for_admins
def detail(request: Request, pk: int) -> HttpResponseBase:
    entry = get_object_or_404(Import, pk=pk)
    report = Report.from_json(entry.report)
    if wants_csv(request):
        rows = [("bad", *problem) for problem in report.problems]
        rows += [("warning", *warning) for warning in report.warnings]
        return csv_response("problems", ["level", "row", "column", "cause"], rows)

    def check_again(form: SpellingForm) -> HttpResponse:
        importing.check_again(entry, Spelling(**form.cleaned_data))
        return redirect("import", pk)

    form = SpellingForm(initial=entry.spelling, **posted(request))
    unit = IMPORTS[entry.kind].unit or entry.kind
    return form_page(
        request, form, check_again, "core/import.html", entry=entry, report=report, unit=unit
    )


@for_admins
@require_POST
def decide(request: Request, pk: int) -> HttpResponse:
    entry, action = get_object_or_404(Import, pk=pk), request.POST.get("action")
    if action == "discard":
        importing.discard(entry)
        return redirect("files")
    if action == "resume":
        importing.resume(entry)
    else:
        importing.confirm(entry, skip_invalid=action == "skip-invalid")
    return redirect("import", pk)


@for_staff
def export(request: Request, name: str) -> HttpResponseBase:
    if name not in EXPORTS:
        raise Http404
    kind = EXPORTS[name]
    if not allowed(request.user.roles, kind.roles):
        raise PermissionDenied
    return csv_response(name, kind.header, kind.default_rows())
