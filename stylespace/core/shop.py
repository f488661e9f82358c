"""The shop's own settings: its name, currency and boxes."""

from django.db import transaction
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from stylespace.core.models import Shop


def current() -> Shop:
    return Shop.objects.filter(pk=1).first() or Shop(pk=1)


@transaction.atomic
def change(**settings: str | int) -> None:
    Shop.objects.update_or_create(pk=1, defaults=settings)


def context(request: HttpRequest) -> dict[str, object]:
    return {"shop": SimpleLazyObject(current)}
