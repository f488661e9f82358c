"""What a batch of members' own events say, as arrays with a row for each member."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import scipy

from recommender.engine.history import SEEDS, Kind, read_history
from recommender.engine.ranking.behaviour import Behaviour
from recommender.engine.ranking.inputs import Events
from recommender.engine.ranking.opinions import INTEREST, Opinions, opinions

DISLIKES = 10
BATCH_CELLS = 1_000_000
LARGEST_BATCH = 128


class Profiles:
    """From events whose members are numbered 0..size-1, sorted by member and then by time."""

    def __init__(self, events: Events, size: int, behaviour: Behaviour) -> None:
        self.size, products = size, len(behaviour.popularity)
        held = opinions(events)
        liked = held.where(held.weights > 0)
        # Her own events may be newer than the shop's as learned.
        now = np.full(size, behaviour.now)
        np.fmax.at(now, events.members, events.days)
        latest = np.full(size, -np.inf)
        np.maximum.at(latest, liked.members, liked.last)
        earliest = now.copy()
        np.fmin.at(earliest, liked.members, liked.first)

        def shares(weights: np.ndarray) -> scipy.sparse.csr_array:
            weights = weights / np.bincount(liked.members, weights, size)[liked.members]
            cells = (liked.members, liked.products)
            return scipy.sparse.csr_array((weights.astype(np.float32), cells), (size, products))

        since = (latest[liked.members] - liked.last) / behaviour.pace
        self.lasting = shares(liked.weights / (1 + since / 8))
        self.recent = shares(liked.weights / (1 + 2 * since) ** 2)
        self.breadth = np.bincount(liked.members, liked.weights, size)
        fresh = 0.5 ** ((now[liked.members] - liked.last) / behaviour.pace)
        self.activity = np.bincount(liked.members, liked.weights * fresh, size)
        self.absence = np.where(self.breadth > 0, now - latest, 0) / behaviour.pace
        self.tenure = np.nan_to_num(now - earliest) / behaviour.pace

        disliked = held.where(held.weights < 0)
        newer = disliked.newer()
        kept = newer < DISLIKES
        self.dislikes = np.full((size, newer[kept].max(initial=0) + 1), -1)
        self.dislikes[disliked.members[kept], newer[kept]] = disliked.products[kept]
        self._read_histories(events, products)
        self._add_views(liked)

    def _read_histories(self, events: Events, products: int) -> None:
        self.seeds = np.full((self.size, SEEDS), -1)
        self.reactions = np.zeros((self.size, SEEDS), np.int8)
        self.barred = np.zeros((self.size, products), bool)
        pairs = list(zip(events.products.tolist(), events.kinds.tolist(), strict=True))
        bounds = np.searchsorted(events.members, np.arange(self.size + 1)).tolist()
        for member, (start, end) in enumerate(pairwise(bounds)):
            history = read_history(pairs[start:end])
            self.barred[member, list(history.barred)] = True
            for slot, (row, reaction) in enumerate(history.seeds):
                self.seeds[member, slot], self.reactions[member, slot] = row, reaction

    def _add_views(self, liked: Opinions) -> None:
        """A piece that she only looked at is a weak seed, where she has room for one."""
        viewed = liked.where(liked.weights <= np.float32(INTEREST[Kind.VIEWED]))
        slots = (self.seeds >= 0).sum(axis=1)[viewed.members] + viewed.newer()
        room = slots < SEEDS
        self.seeds[viewed.members[room], slots[room]] = viewed.products[room]
        self.reactions[viewed.members[room], slots[room]] = Kind.VIEWED
        width = max((self.seeds >= 0).sum(axis=1).max(initial=0), 1)
        self.seeds, self.reactions = self.seeds[:, :width], self.reactions[:, :width]


def batches(
    events: Events, members: np.ndarray, behaviour: Behaviour
) -> Iterator[tuple[np.ndarray, Profiles]]:
    """Places in `members` and their profiles. Histories of like length go together."""
    order = np.argsort(events.members, kind="stable")
    starts = ends = np.zeros(len(members), np.int64)
    if len(events) and len(members):
        ids = events.members[order]
        starts, ends = np.searchsorted(ids, members), np.searchsorted(ids, members, side="right")
    queue = np.argsort(ends - starts, kind="stable")
    step = int(np.clip(BATCH_CELLS // max(len(behaviour.popularity), 1), 1, LARGEST_BATCH))
    for start in range(0, len(queue), step):
        places = queue[start : start + step]
        own = events[np.concatenate([order[starts[at] : ends[at]] for at in places])]
        numbers = np.repeat(np.arange(len(places)), ends[places] - starts[places])
        numbered = Events(numbers, own.products, own.kinds, own.days)
        yield places, Profiles(numbered, len(places), behaviour)
