"""The shop's own looks: imported, made by stylists, and ready-made from the learned space."""

from typing import NamedTuple

from recommender.looks.models import Outfit
from recommender.space import jobs, stages
from stylespace.core.stamps import kept

LOOKS = jobs.LOOKS  # The stamp, the job and its stage.


class Look(NamedTuple):
    key: str
    name: str
    products: tuple[int, ...]


def ready_made() -> list[Look]:
    found = stages.figures(LOOKS).get("looks", [])
    return [Look(f"ready-{at}", name, tuple(own)) for at, (name, own) in enumerate(found, 1)]


def _load_all_looks() -> list[Look]:
    """The same list is returned until a look changes. Its pieces may have sold out."""
    outfits = Outfit.objects.filter(removed=False).order_by("pk")
    return [Look(f"outfit-{own.pk}", str(own), own.products) for own in outfits] + ready_made()


all_looks = kept(LOOKS, _load_all_looks)
