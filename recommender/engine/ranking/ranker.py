"""Lists for members: score, shortlist, vary and explain, a batch at a time."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.engine.ranking import network, strategies, variety
from recommender.engine.ranking.behaviour import Behaviour
from recommender.engine.ranking.features import Features
from recommender.engine.ranking.inputs import Arrays, Catalogue, Events
from recommender.engine.ranking.likeness import within
from recommender.engine.ranking.profiles import Profiles, batches
from recommender.engine.ranking.reasons import Explainer
from recommender.engine.ranking.strategies import Strategy

NEW_DAYS = 30
SHORTLIST = 200  # Beyond the list's own length, as are the choices below.
CHOICES, ADVENTURE_CHOICES = 30, 90
FAMILIAR_COST, FAME_COST = 2.0, 2.0  # At full adventure.
DISCOVERY_LIST = 20  # Shorter lists cannot spare a place for a discovery.
TIE_BREAK = 0.01
YARDSTICK = 200  # Products that a preference is measured against.


class Lists(NamedTuple):
    """Members × count. A list that runs out of allowed products ends in rows of -1."""

    rows: np.ndarray
    scores: np.ndarray  # 1 for her best, never rising.
    reasons: np.ndarray  # Values of Reason.
    seeds: np.ndarray  # The row that the reason names, or -1.
    reactions: np.ndarray  # Her Kind of reaction to that seed, or 0.


class Ranker:
    def __init__(
        self, catalogue: Catalogue, behaviour: Arrays | None = None, blend: Arrays | None = None
    ) -> None:
        self.catalogue, self.behaviour = catalogue, Behaviour(behaviour, len(catalogue))
        self.blend = dict(blend) if blend and behaviour else {}
        now = self.behaviour.now
        if np.isnan(now):
            now = np.fmax.reduce(catalogue.listed, initial=-np.inf)
        self.new = catalogue.listed > now - NEW_DAYS
        self._explainer = Explainer(catalogue, self.behaviour, self.new)
        # Far above rounding errors, so equal products keep one order in every batch size.
        golden = np.arange(len(catalogue)) * (5**0.5 - 1) / 2 % 1
        lots = golden if catalogue.lots is None else np.nan_to_num(catalogue.lots)
        self._ties = (TIE_BREAK * lots).astype(np.float32)

    @cached_property
    def _features(self) -> Features:
        return Features(self.catalogue, self.behaviour, self.blend.get("themes"))

    @cached_property
    def _appeal(self) -> np.ndarray:
        """The part of the blend's first score that is the same for every member."""
        products = self._features.products
        return products @ self.blend["shortlist"][: products.shape[1]]

    @cached_property
    def _spares(self) -> np.ndarray:
        return variety.spares(self.catalogue, self.behaviour.fame)

    def recommend(
        self,
        events: Events,
        members: Sequence | np.ndarray,
        strategy: str,
        count: int = 40,
        adventure: float = 0.0,
        allowed: np.ndarray | None = None,
    ) -> Lists:
        """`allowed` is a mask of products: one for all, or a row for each member.

        Other members' events are ignored. A blend that is not learned yet is the taste graph.
        """
        strategy = self._ready(strategy)
        if not 0 <= adventure <= 1:
            raise ValueError("Adventure goes from 0 to 1.")
        shape = (len(members), count)
        none, codes = np.full(shape, -1, np.int32), np.zeros(shape, np.int8)
        lists = Lists(none, np.zeros(shape, np.float32), codes, none.copy(), codes.copy())
        if not (count and self.catalogue.offerable.any()):
            return lists
        mask = np.asarray(True if allowed is None else allowed, bool)
        mask = np.broadcast_to(mask, (len(members), len(self.catalogue)))
        for places, profiles in batches(events, np.asarray(members), self.behaviour):
            usable = mask[places] & self.catalogue.offerable & ~profiles.barred
            rows, scores = self._candidates(profiles, usable, strategy, count, adventure)
            rows, worth, kept = variety.arrange(
                self.catalogue, rows, scores, self.new, count, adventure
            )
            scores = np.exp(worth - np.nan_to_num(worth[:, :1], neginf=0))
            why = self._explainer.explain(profiles, rows, kept & (rows >= 0), strategy)
            for whole, part in zip(lists, (rows, scores, *why), strict=True):
                whole[places] = part
        return lists

    def preferences(
        self, events: Events, member: int, strategy: str, rows: np.ndarray
    ) -> np.ndarray:
        """For each row, the share of the shop that she would like less. Ties count half."""
        strategy, shop = self._ready(strategy), np.flatnonzero(self.catalogue.offerable)
        if not (len(shop) and len(rows)):
            return np.full(len(rows), 0.5)
        sample = np.random.default_rng(0).choice(shop, min(len(shop), YARDSTICK), replace=False)
        both = np.append(rows, sample)
        [(_, hers)] = batches(events, np.array([member]), self.behaviour)
        if strategy == Strategy.BLEND:
            pairs = self._features.pairs(hers, self._features.signals(hers), both[None])
            scores = network.predict(self.blend, pairs)[0]
        else:
            scores = self._rough(hers, strategy, [], 0)[0, both]
        own, others = np.split(scores.round(4), [len(rows)])
        return (1 + np.sign(own[:, None] - others).mean(axis=1)) / 2

    def _ready(self, strategy: str) -> Strategy:
        unlearned = strategy == Strategy.BLEND and not self.blend
        return Strategy.TASTE_GRAPH if unlearned else Strategy(strategy)

    def _candidates(
        self,
        profiles: Profiles,
        usable: np.ndarray,
        strategy: Strategy,
        count: int,
        adventure: float,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Members × candidates: rows, and scores that are -inf where she cannot have the row."""
        signals = self._features.signals(profiles) if strategy == Strategy.BLEND else []
        rough = self._rough(profiles, strategy, signals, adventure) + self._ties
        rough[~usable] = -np.inf
        rows, extras = self._shortlist(rough, count)
        if strategy == Strategy.BLEND:
            # What suits her best once general appeal is set aside; it gives the long tail a chance.
            discovery = (rough - self._appeal).argmax(axis=1)
            rows, extras = np.column_stack([rows, discovery]), extras + 1
        scores = np.take_along_axis(rough, rows, axis=1)
        possible = np.isfinite(scores)
        if strategy == Strategy.BLEND:
            pairs = self._features.pairs(profiles, signals, rows)
            scores = network.predict(self.blend, pairs) + self._ties[rows]
        if adventure and strategy != Strategy.TASTE_GRAPH:
            familiar = within(self.catalogue, profiles.seeds, rows).max(axis=1).clip(0)
            scores -= adventure * (FAMILIAR_COST * familiar + FAME_COST * self.behaviour.fame[rows])
        scores[~possible] = -np.inf
        if strategy == Strategy.BLEND and DISCOVERY_LIST <= count < rows.shape[1] - extras:
            # Her discovery, the last extra, is raised to just inside the list.
            inside = np.sort(scores[:, :-extras], axis=1)[:, -(count - 3)]
            raised = possible[:, -1] & (profiles.breadth > 0)
            scores[raised, -1] = np.maximum(scores[:, -1], inside)[raised]
        best = _top(scores[:, :-extras], count + CHOICES + int(ADVENTURE_CHOICES * adventure))
        tail = np.tile(np.arange(rows.shape[1] - extras, rows.shape[1]), (len(rows), 1))
        rows, scores = (
            np.take_along_axis(part, np.hstack([best, tail]), axis=1) for part in (rows, scores)
        )
        scores[_repeated(rows, scores)] = -np.inf
        return rows, scores

    def _shortlist(self, rough: np.ndarray, count: int) -> tuple[np.ndarray, int]:
        """Her best rows, then extras that may repeat them: her best new ones, and the spares."""
        new = np.flatnonzero(self.new)
        newest = new[_top(rough[:, new], 2 * (count // variety.NEW_EVERY + 1))]
        extras = np.hstack([newest, np.tile(self._spares, (len(rough), 1))])
        return np.hstack([_top(rough, count + SHORTLIST), extras]), extras.shape[1]

    def _rough(
        self, profiles: Profiles, strategy: Strategy, signals: list[np.ndarray], adventure: float
    ) -> np.ndarray:
        match strategy:
            case Strategy.TASTE_GRAPH:
                return strategies.taste_graph(self.catalogue, self.behaviour, profiles, adventure)
            case Strategy.CO_OCCURRENCE:
                return strategies.co_occurrence(self.behaviour, profiles)
            case Strategy.RANDOM_WALK:
                return strategies.random_walk(self.behaviour, profiles)
            case Strategy.POPULAR:
                return strategies.popular(self.behaviour, profiles)
        scores = np.tile(self._appeal, (profiles.size, 1))
        for weight, signal in zip(self.blend["shortlist"][-len(signals) :], signals, strict=True):
            scores += weight * signal
        return scores


def _top(scores: np.ndarray, count: int) -> np.ndarray:
    """Each row's best columns, in column order."""
    if count >= scores.shape[1]:
        return np.tile(np.arange(scores.shape[1]), (len(scores), 1))
    return np.sort(np.argpartition(-scores, count, axis=1)[:, :count], axis=1)


def _repeated(rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """All but the best-scored copy of each row."""
    order = np.lexsort((-scores, rows), axis=1)
    again = np.diff(np.take_along_axis(rows, order, axis=1), axis=1, prepend=-1) == 0
    repeated = np.empty_like(again)
    np.put_along_axis(repeated, order, again, axis=1)
    return repeated
