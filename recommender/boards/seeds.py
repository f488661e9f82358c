"""Boards as seeds of their members' candidates."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import F, Window
from django.db.models.functions import RowNumber

from recommender.boards.models import NEAR, BoardPiece
from recommender.engine.history import PINNED, Kind
from recommender.engine.inspiration import VERY_CLOSE
from recommender.engine.ranking.inputs import Events
from recommender.engine.ranking.ranker import Lists
from recommender.engine.ranking.reasons import Reason

SEEDS = 6  # Of her 15, so that a full board cannot crowd out her feedback.
BEHIND = 0.6  # What the rest of her list is worth beside a piece that she has all but chosen.


class Pin(NamedTuple):
    member: int
    product: int
    day: float
    likeness: float


def pins_of(events: Events, members: Sequence[int]) -> list[Pin]:
    """The closest match of a few pieces on each board, the foremost first."""
    pieces = BoardPiece.objects.filter(photo__member__in=members, seed__isnull=False)
    # Confirmed pieces first; then one of each photo, the newest first, before a second of any.
    turn = Window(RowNumber(), partition_by=[F("photo"), F("confirmed")], order_by="pk")
    rows = pieces.order_by("-confirmed", turn, "-photo_id")
    boards: defaultdict[int, dict[int, Pin]] = defaultdict(dict)
    columns = ("photo__member", "seed", "photo__added_at", "nearest")
    for member, seed, at, nearest in rows.values_list(*columns):
        likeness = float(np.frombuffer(nearest, NEAR)["likeness"].max(initial=0))
        boards[member].setdefault(seed, Pin(member, seed, at.timestamp() / 86_400, likeness))
    pins = []
    for member, seeds in boards.items():
        hers = events[events.members == member]
        judged = set(hers.products[hers.kinds != Kind.VIEWED].tolist())  # Her own word stands.
        # As of her latest event, so that a board neither fades nor makes her feedback look old.
        day = hers.days[-1] if len(hers) else max(pin.day for pin in seeds.values())
        new = [pin for pin in seeds.values() if pin.product not in judged]
        pins += [pin._replace(day=day) for pin in new[:SEEDS]]
    return pins


def with_pins(events: Events, pins: Sequence[Pin]) -> Events:
    """Her events, and her pins after them. These are never stored."""
    if not pins:
        return events
    added = [(pin.member, pin.product, PINNED, pin.day) for pin in reversed(pins)]
    columns = (events.members, events.products, events.kinds, events.days)
    joined = Events(*map(np.append, columns, zip(*added, strict=True)))
    return joined[np.argsort(joined.days, kind="stable")]


def led_by(pins: Sequence[Pin], lists: Lists, members: list[int], allowed: np.ndarray) -> Lists:
    """A very close match heads her list. As a seed alone, it ties with all that share its tags."""
    close: defaultdict[int, list[int]] = defaultdict(list)
    for pin in pins:
        close[pin.member] += [pin.product] * (pin.likeness >= VERY_CLOSE)
    for at, member in enumerate(members):
        if own := [pk for pk in close[member] if allowed[at, pk : pk + 1].any()]:
            rest, ones = ~np.isin(lists.rows[at], own), np.ones(len(own))
            lists.scores[at] *= BEHIND
            heads = np.array([own, ones, Reason.VIEWED * ones, own, PINNED * ones])
            for part, head in zip(lists, heads, strict=True):
                part[at] = np.append(head, part[at, rest])[: part.shape[1]]
    return lists
