"""The admin's pages for accounts."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from stylespace.core import links, people
from stylespace.core.models import Role, User
from stylespace.core.pages import form_page, page_of, posted, wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(
        choices=[
            (Role.TAGGER, "Tagger: tags products, and never sees members"),
            (Role.STYLIST, "Stylist: sees members and their candidates"),
            (Role.ADMIN, "Admin: does everything, including imports and accounts"),
        ],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one role."},
    )


class InviteForm(RolesForm):
    name = forms.CharField(label="Sign-in name", max_length=people.NAME_CHARACTERS)
    field_order = ["name"]


@for_admins
def index(request: Request) -> HttpResponseBase:
    everyone = User.objects.order_by("-is_active", "-is_admin", "-is_stylist", "-is_tagger", "key")
    if wants_csv(request):
        rows = ((p.username, "; ".join(p.roles), p.is_active, p.last_login) for p in everyone)
        return csv_response("people", ["name", "roles", "active", "last_sign_in"], rows)
    return render(request, "core/people.html", {"page": page_of(request, everyone)})


@for_admins
def invite(request: Request) -> HttpResponse:
    def save(form: InviteForm) -> HttpResponse:
        person = people.invite(form.cleaned_data["name"], form.cleaned_data["roles"])
        return _show_link(request, person, links.password_link(person))

    form = InviteForm(**posted(request))
    return form_page(request, form, save, title="Invite someone", submit="Make the link")


@for_admins
def person(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)

    def save(form: RolesForm) -> HttpResponse:
        people.change_roles(person, form.cleaned_data["roles"])
        messages.success(request, f"Saved the roles of {person.username}.")
        return redirect("people" if person != request.user or person.is_admin else "home")

    form = RolesForm(initial={"roles": person.roles}, **posted(request))
    return form_page(request, form, save, "core/person.html", person=person)


@for_admins
@require_POST
def reset_password(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    return _show_link(request, person, people.reset_password(person, request.user))


@for_admins
@require_POST
def set_active(request: Request, pk: int) -> HttpResponse:
    person, active = get_object_or_404(User, pk=pk), request.POST.get("active") == "yes"
    people.set_active(person, active, request.user)
    if active:
        return _show_link(request, person, links.password_link(person))
    messages.success(request, f"{person.username} is signed out and cannot sign in.")
    return redirect("people")


def _show_link(request: Request, person: User, path: str) -> HttpResponse:
    link = links.in_full(request, path)
    return render(request, "core/link.html", {"person": person, "link": link})
