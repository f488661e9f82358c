"""Small moves that most views make: going back, paging, and showing a form."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from stylespace.core.audit.watching import note_refusal
from stylespace.core.errors import Refused

F = TypeVar("F", bound=forms.BaseForm)


def back(request: HttpRequest) -> HttpResponse:
    origin = request.headers.get("Referer", "")
    return redirect(origin if url_has_allowed_host_and_scheme(origin, request.get_host()) else "/")


def page_of(request: HttpRequest, items: Any, size: int = 50) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def wants_csv(request: HttpRequest) -> bool:
    return request.GET.get("format") == "csv"


def ids_in(texts: Iterable[str]) -> list[int]:
    """Row ids from a query string or a form, less anything that cannot be one."""
    return [int(text) for text in texts if text.isdecimal() and len(text) < 18]


def first_id(query: QueryDict, name: str) -> int:
    """The whole number given under this name, or 0."""
    return next(iter(ids_in(query.getlist(name))), 0)


def posted(request: HttpRequest) -> dict[str, Any]:
    """The arguments that bind a form on POST, and leave it unbound otherwise."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


def form_page(
    request: HttpRequest,
    form: F,
    save: Callable[[F], HttpResponse],
    template: str = "core/form.html",
    **context: Any,
) -> HttpResponse:
    """Saves a valid form, or shows it again with what was typed and what is wrong."""
    if form.is_valid():
        try:
            return save(form)
        except Refused as refusal:
            note_refusal()
            form.add_error(None, str(refusal))
    form.label_suffix = ""
    return render(request, template, {"form": form, **context})
