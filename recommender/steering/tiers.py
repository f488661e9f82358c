"""Puts the pieces that she asked for at the head of her list."""

from collections.abc import Callable, Mapping
from math import ceil

import numpy as np

from recommender.engine.ranking.ranker import Lists
from recommender.steering.requests import Asked

SHARE = 0.75  # Of her list. A box of nothing but what she named would have no range.

Rank = Callable[[np.ndarray, np.ndarray], Lists]  # From members' places and their masks.


def steered(rank: Rank, allowed: np.ndarray, requests: Mapping[int, Asked]) -> Lists:
    """`requests` are by place. Pieces that meet most wishes lead, then those that meet any."""
    met = np.zeros(allowed.shape, np.int8)
    for place, asked in requests.items():
        allowed[place] &= ~asked.ruled_out(allowed.shape[1])
        met[place] = asked.met(allowed.shape[1]) * allowed[place]
    lists, places = rank(np.arange(len(allowed)), allowed), np.flatnonzero(met.any(axis=1))
    if not len(places):
        return lists
    met, count = met[places], lists.rows.shape[1]
    best = met == met.max(axis=1, keepdims=True)
    tiers = [rank(places, best), rank(places, (met > 0) & ~best)]
    tiers.append(Lists(*(part[places] for part in lists)))
    for at, place in enumerate(places.tolist()):
        whole = Lists(*(np.concatenate([tier[part][at] for tier in tiers]) for part in range(5)))
        whole.scores[:] = (whole.scores + np.repeat([2, 1, 0], count)) / 3
        asked_for = np.flatnonzero(whole.rows[: 2 * count] >= 0)
        head = asked_for[: ceil(SHARE * count)]
        rest = 2 * count + np.flatnonzero(
            ~np.isin(whole.rows[2 * count :], [-1, *whole.rows[head]])
        )
        order = np.concatenate([head, rest])[:count]
        lists.rows[place] = -1
        for own, part in zip(lists, whole, strict=True):
            own[place, : len(order)] = part[order]
    return lists
