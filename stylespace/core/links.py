"""One-time links: the first admin, a new password, and the demo's sign-in."""

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.http import HttpRequest
from django.urls import reverse

from stylespace.core.models import User

FIRST_ADMIN_SECONDS = 24 * 3600


def _generator(purpose: str) -> PasswordResetTokenGenerator:
    """Its tokens expire, and also end once the password changes or the person signs in."""
    generator = PasswordResetTokenGenerator()
    generator.key_salt = f"stylespace.{purpose}"
    return generator


def _link(purpose: str, person: User) -> str:
    return reverse(purpose, args=[person.pk, _generator(purpose).make_token(person)])


def password_link(person: User) -> str:
    return _link("set-password", person)


def sign_in_link(person: User) -> str:
    return _link("sign-in-once", person)


def in_full(request: HttpRequest, link: str) -> str:
    return settings.SITE_URL + link if settings.SITE_URL else request.build_absolute_uri(link)


def holder(purpose: str, pk: int, token: str) -> User | None:
    person = User.objects.filter(pk=pk, is_active=True).first()
    return person if _generator(purpose).check_token(person, token) else None


def needs_first_admin() -> bool:
    return not User.objects.filter(is_admin=True).exists()


def first_admin_link() -> str:
    return reverse("first-admin", args=[signing.dumps("", salt="first-admin")])


def opens_first_admin(token: str) -> bool:
    try:
        signing.loads(token, salt="first-admin", max_age=FIRST_ADMIN_SECONDS)
    except signing.BadSignature:
        return False
    return needs_first_admin()
