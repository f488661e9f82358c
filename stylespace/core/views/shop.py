"""The shop's settings page, and the health check."""

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies
from django import forms
from django.contrib import messages
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from stylespace.core import shop
from stylespace.core.pages import form_page, posted
from stylespace.core.roles import Request, for_admins, public


def _currencies() -> list[tuple[str, str]]:
    in_use = {
        c for land in get_global("territory_currencies") for c in get_territory_currencies(land)
    }
    return [(code, f"{code}: {get_currency_name(code, locale='en')}") for code in sorted(in_use)]


class ShopForm(forms.Form):
    name = forms.CharField(label="Shop name", max_length=60)
    currency = forms.ChoiceField(
        choices=_currencies, help_text="How prices are shown. Changing it converts nothing."
    )
    box_size = forms.IntegerField(label="Pieces in a box", min_value=1, max_value=9)
    interval = forms.IntegerField(label="Days between boxes", min_value=1, max_value=3_650)


@for_admins
def settings(request: Request) -> HttpResponse:
    def save(form: ShopForm) -> HttpResponse:
        shop.change(**form.cleaned_data)
        messages.success(request, "Saved the settings.")
        return redirect("settings")

    form = ShopForm(initial=vars(shop.current()), **posted(request))
    return form_page(request, form, save, title="Settings")


@public
def health(request: HttpRequest) -> HttpResponse:
    try:
        shop.current()
    except Error:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})
