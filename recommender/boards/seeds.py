"""Boards as seeds of their members' candidates."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from django.db.models import F, Window
from django.db.models.functions import RowNumber

from recommender.boards.models import BoardPiece
from recommender.engine.history import PINNED, Kind
from recommender.engine.ranking.inputs import Events

SEEDS = 6  # Of her 15, so that a full board cannot crowd out her feedback.


def with_boards(events: Events, members: Sequence[int]) -> Events:
    """Her events, and after them the closest match of a few pieces. These are never stored."""
    pieces = BoardPiece.objects.filter(photo__member__in=members, seed__isnull=False)
    # Confirmed pieces first; then one of each photo, the newest first, before a second of any.
    turn = Window(RowNumber(), partition_by=[F("photo"), F("confirmed")], order_by="pk")
    rows = pieces.order_by("-confirmed", turn, "-photo_id")
    boards: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for member, seed, at in rows.values_list("photo__member", "seed", "photo__added_at"):
        boards[member].setdefault(seed, at.timestamp() / 86_400)
    pins = []
    for member, seeds in boards.items():
        hers = events[events.members == member]
        judged = set(hers.products[hers.kinds != Kind.VIEWED].tolist())  # Her own word stands.
        # As of her latest event, so that a board neither fades nor makes her feedback look old.
        day = hers.days[-1] if len(hers) else max(seeds.values())
        new = [seed for seed in seeds if seed not in judged][:SEEDS]
        pins += [(member, seed, PINNED, day) for seed in reversed(new)]
    if not pins:
        return events
    columns = (events.members, events.products, events.kinds, events.days)
    joined = Events(*map(np.append, columns, zip(*pins, strict=True)))
    return joined[np.argsort(joined.days, kind="stable")]
