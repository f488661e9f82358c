"""Making, changing and removing outfits."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from recommender.looks.models import Outfit
from recommender.looks.ready import LOOKS
from stylespace.core import stamps
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.models import User
from stylespace.core.names import tidy
from stylespace.core.turns import take_turn

PIECES = 100


def named(text: str, removed: bool = False) -> QuerySet[Outfit]:
    """Those with this text in their name, the newest first."""
    found = Outfit.objects.filter(name__icontains=text.strip(), removed=removed)
    return found.select_related("stylist").order_by("-pk")


def changed() -> None:
    stamps.renew(LOOKS)
    want(LOOKS)


@transaction.atomic
def save(outfit: Outfit, name: str, products: Collection[int], stylist: User) -> Outfit:
    take_turn()
    outfit.name, outfit.products = tidy(name), tuple(sorted(set(products)))
    if not 2 <= len(outfit.products) <= PIECES:
        raise Refused(f"An outfit has from 2 to {PIECES} pieces.")
    if not outfit.name:
        raise Refused("Give the outfit a name.")
    if twin := Outfit.objects.filter(name=outfit.name).exclude(pk=outfit.pk).first():
        raise Refused(
            f"{'A removed' if twin.removed else 'Another'} outfit is called “{twin.name}”."
        )
    outfit.stylist_id = stylist.pk
    outfit.save(update_fields=["name", "products", "stylist"] if outfit.pk else None)
    changed()
    return outfit


@transaction.atomic
def set_removed(outfit: Outfit, removed: bool) -> None:
    outfit.removed = removed
    outfit.save(update_fields=["removed"])
    changed()
