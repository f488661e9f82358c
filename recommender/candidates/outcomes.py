"""Whether the recommendations work: the figures that a job works out from the last year."""

from bisect import bisect
from collections import defaultdict
from datetime import timedelta
from typing import Any

import numpy as np
from django.utils import timezone

from recommender.engine import rates
from recommender.engine.history import Kind
from recommender.engine.ranking.inputs import Events
from recommender.members.events import as_arrays
from recommender.models import Box, BoxItem, Event, Showing
from recommender.space import stages
from stylespace.core.jobs.registry import LONG, JobKind, Progress
from stylespace.core.plurals import count_of

PERIOD = timedelta(days=365)
SHOWINGS = 50_000
VISIT_GAP = 30 / (24 * 60)  # In days.
KNOWN = {"0–2": (0, 2), "3–10": (3, 10), "Over 10": (11, np.inf)}
Figures = dict[str, Any]


def work_out() -> Figures:
    since = timezone.now() - PERIOD
    events = as_arrays(Event.objects.all())
    recent = Showing.objects.filter(at__gt=since).order_by("-pk")[:SHOWINGS]
    shown = [
        (m, at.timestamp() / 86_400, *rest)
        for m, at, *rest in recent.values_list("member", "at", "surface", "products")
    ]
    boxes = Box.objects.filter(created_at__gt=since).exclude(
        state__in=[Box.State.DRAFT, Box.State.CANCELLED]
    )
    items = BoxItem.objects.filter(box__in=boxes)
    rows = list(items.values_list("box__member", "product", "rank", "reaction", "outcome"))
    members = np.array([row[0] for row in rows], np.int64)
    seconds = np.array(boxes.exclude(seconds=None).values_list("seconds", flat=True), float)
    return {
        "reactions": _reactions([row for row in rows if row[4]]),
        "dislikes": _dislikes(events, shown),
        "visits": _visits(events[events.days > since.timestamp() / 86_400], shown),
        "taken": rates.rate(np.array([row[2] is not None for row in rows], bool), members),
        "seconds": rates.median(seconds),
    }


def _reactions(rows: list[tuple[Any, ...]]) -> list[Figures]:
    """Of the pieces that have been returned or bought. No reaction counts as none of the three."""
    members, products = (np.array([row[at] for row in rows], np.int64) for at in (0, 1))
    advised = np.array([row[2] is not None for row in rows], bool)
    found = []
    for name in ("loved", "disliked", "bought"):
        happened = np.array([name in row[3:] for row in rows], bool)
        both = [rates.rate(happened[side], members[side]) for side in (advised, ~advised)]
        found.append(
            {
                "name": name,
                "unwanted": name == "disliked",
                "recommended": both[0],
                "other": both[1],
                "difference": rates.difference(*both),
                "same_piece": rates.within(happened, advised, products),
            }
        )
    return found


def _dislikes(events: Events, shown: list[tuple[Any, ...]]) -> list[Figures]:
    """By how many of her wishes and reactions were known when the list was shown."""
    told, disliked = defaultdict(list), defaultdict(list)
    said = events[
        ~np.isin(events.kinds, [Kind.VIEWED, Kind.RECEIVED])
        & np.isin(events.members, [s[0] for s in shown])
    ]
    for member, product, kind, day in zip(*(c.tolist() for c in vars(said).values()), strict=True):
        told[member].append(day)
        if kind == Kind.DISLIKED:
            disliked[member].append((day, product))
    table = np.zeros((len(shown), 4), np.int64)
    for row, (member, day, _, products) in enumerate(shown):
        days = [at for at, product in disliked[member] if product in products]
        table[row] = (
            member,
            bisect(told[member], day),
            any(at <= day for at in days),
            any(at > day for at in days),
        )
    members, known, before, later = table.T
    groups = {label: (known >= least) & (known <= most) for label, (least, most) in KNOWN.items()}
    return [
        {
            "known": label,
            "before": rates.rate(before[own], members[own]),
            "later": rates.rate(later[own], members[own]),
        }
        for label, own in groups.items()
    ]


def _visits(events: Events, shown: list[tuple[Any, ...]]) -> Figures:
    """A visit is a run of her views, wishes and storefront lists with no half-hour pause."""
    browsing = events[np.isin(events.kinds, [Kind.VIEWED, Kind.WISHLISTED])]
    lists = np.array([row[:2] for row in shown if row[2] == "api"], float).reshape(-1, 2)
    members, days = np.append(browsing.members, lists[:, 0]), np.append(browsing.days, lists[:, 1])
    wishes = np.append(browsing.kinds == Kind.WISHLISTED, np.zeros(len(lists)))
    order = np.lexsort((days, members))
    starts = (np.diff(members[order], prepend=-1) != 0) | (
        np.diff(days[order], prepend=0) > VISIT_GAP
    )
    visit = np.cumsum(starts) - 1
    adds, advised = (
        np.bincount(visit, wishes[order]),
        np.bincount(visit, order >= len(browsing)) > 0,
    )
    both = [rates.mean(adds[side], members[order][starts][side]) for side in (advised, ~advised)]
    return {"recommended": both[0], "other": both[1], "difference": rates.difference(*both)}


def _publish(progress: Progress) -> str:
    figures = work_out()
    stages.publish(JOB.name, figures)
    return f"{count_of(figures['taken']['cases'], 'boxed piece')}."


JOB = JobKind("outcomes", "Results report", LONG, _publish, every=3_600)
