"""The admin's page for API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from stylespace.core import people, tokens
from stylespace.core.models import Role, Token
from stylespace.core.pages import form_page, page_of, posted, wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response


class TokenForm(forms.Form):
    name = forms.CharField(
        max_length=people.NAME_CHARACTERS,
        help_text="The account that it acts as, such as “Web shop”. A new one cannot sign in.",
    )
    role = forms.ChoiceField(
        choices=[
            (Role.STOREFRONT, "Storefront: gets recommendations; sends events, products and stock"),
            (Role.TAGGER, "Tagger: tags products, and never sees members"),
            (Role.STYLIST, "Stylist: sees members and their candidates"),
            (Role.ADMIN, "Admin: does everything, including making more tokens"),
        ],
        widget=forms.RadioSelect,
        initial=Role.STOREFRONT,
    )


@for_admins
def index(request: Request) -> HttpResponseBase:
    every = Token.objects.select_related("user").order_by("-pk")
    if wants_csv(request):
        rows = every.values_list("user__username", "role", "created_at")
        return csv_response("tokens", ["name", "role", "created_at"], rows)

    def save(form: TokenForm) -> HttpResponse:
        secret = tokens.issue(**form.cleaned_data)
        return render(request, "core/token.html", {"secret": secret, **form.cleaned_data})

    form = TokenForm(**posted(request))
    return form_page(request, form, save, "core/tokens.html", page=page_of(request, every))


@for_admins
@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk)
    tokens.revoke(token)
    messages.success(request, f"Revoked the {token.role} token of {token.user}.")
    return redirect("tokens")
