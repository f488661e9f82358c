"""Everything in the shop that says which pieces go together."""

from typing import NamedTuple

import numpy as np
from django.db.models import Q

from recommender.engine.complements import mining
from recommender.engine.history import Kind
from recommender.looks.models import Comparison, Outfit
from recommender.members import events
from recommender.models import BoxItem, Event
from stylespace.core import bulk

MOST = 20_000  # Sets of each kind from members: the newest.
COMPARISON_TRUST = 0.25


class Source(NamedTuple):
    name: str
    trust: float  # An outfit is 1.
    sets: list


def gather() -> list[Source]:
    outfits = Outfit.objects.filter(removed=False).order_by("pk").values_list("products", flat=True)
    pleased = Q(reaction__in=["liked", "loved"]) | Q(outcome=BoxItem.Outcome.BOUGHT)
    items = BoxItem.objects.filter(pleased).exclude(reaction=BoxItem.Reaction.DISLIKED)
    ids, boxes, boxed = bulk.columns(items, "pk", "box", "product")
    kinds = Kind.WISHLISTED, Kind.UNWISHLISTED, Kind.PURCHASED
    done = events.as_arrays(Event.objects.filter(kind__in=kinds))
    bought, wishes = done[done.kinds == Kind.PURCHASED], done[done.kinds != Kind.PURCHASED]
    last = np.unique((wishes.members << 32 | wishes.products)[::-1], return_index=True)[1]
    wishes = wishes[np.sort(len(wishes) - 1 - last)]
    wishes = wishes[wishes.kinds == Kind.WISHLISTED]
    orders = bought.members << 32 | bought.days.astype(np.int64) // 7
    return [
        Source("Outfits", 1, list(outfits)),
        Source("Well-rated boxes", 0.5, _newest(boxes[np.argsort(ids)], boxed[np.argsort(ids)])),
        Source("Bought in one week", 0.3, _newest(orders, bought.products)),
        Source("Wish lists", 0.2, _newest(wishes.members, wishes.products)),
    ]


def _newest(keys: np.ndarray, products: np.ndarray) -> list[list[int]]:
    return mining.grouped(keys, products)[-MOST:]


def compared() -> np.ndarray:
    """People's answers, as anchor, better, worse."""
    rows = Comparison.objects.exclude(answer=Comparison.Answer.NEITHER).order_by("pk")
    said = [
        (anchor, *(both if answer == Comparison.Answer.PROPOSED else both[::-1]))
        for answer, anchor, *both in rows.values_list("answer", "anchor", "proposed", "other")
    ]
    return np.array(said, np.int64).reshape(-1, 3)
