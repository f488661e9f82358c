"""The pages that let a person in."""

from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import views as auth_views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from stylespace.core import links, people
from stylespace.core.models import User
from stylespace.core.pages import form_page, posted
from stylespace.core.roles import Request, for_staff, public

GATE = "core/gate.html"


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": "That name and password do not match. An admin can send you a new link."
    }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, label_suffix="", **options)


class PasswordForm(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["new_password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["new_password2"].label = "The same again"
        self.fields["new_password2"].help_text = ""

    def save(self, commit: bool = True) -> User:
        return people.set_password(self.user, self.cleaned_data["new_password1"])


class ChangePasswordForm(PasswordForm, auth_forms.PasswordChangeForm):
    pass


class FirstAdminForm(PasswordForm):
    username = forms.CharField(label="Your sign-in name", max_length=people.NAME_CHARACTERS)
    field_order = ["username"]


sign_in = public(
    auth_views.LoginView.as_view(
        template_name=GATE,
        authentication_form=SignInForm,
        extra_context={"title": "Sign in", "submit": "Sign in"},
    )
)
sign_out = public(auth_views.LogoutView.as_view())


def _enter(request: HttpRequest, person: User) -> HttpResponse:
    auth.login(request, person, "django.contrib.auth.backends.ModelBackend")
    return redirect("home")


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "core/spent_link.html", status=404)


@public
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not links.opens_first_admin(token):
        return _spent(request)

    def save(form: FirstAdminForm) -> HttpResponse:
        typed = form.cleaned_data
        return _enter(request, people.create_first_admin(typed["username"], typed["new_password1"]))

    form = FirstAdminForm(User(), **posted(request))
    return form_page(request, form, save, GATE, title="Create the first admin", submit="Create")


@public
def set_password(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    person = links.holder("set-password", pk, token)
    if person is None:
        return _spent(request)
    return form_page(
        request,
        PasswordForm(person, **posted(request)),
        lambda form: _enter(request, form.save()),
        GATE,
        title="Choose your password",
        lead=f"You will sign in as {person.username}.",
        submit="Save and sign in",
    )


@public
def sign_in_once(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    person = links.holder("sign-in-once", pk, token)
    return _enter(request, person) if person else _spent(request)


@for_staff
def change_password(request: Request) -> HttpResponse:
    def save(form: ChangePasswordForm) -> HttpResponse:
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("home")

    lead = "It signs you out everywhere else, and ends any API token that acts as you."
    form = ChangePasswordForm(request.user, **posted(request))
    return form_page(request, form, save, title="Change your password", lead=lead)
