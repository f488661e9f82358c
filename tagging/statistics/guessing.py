"""Guessing one attribute's values, with confidence that is calibrated on held-out products.

Each view of the products (photo, colours, words, category) gets its own ridge regression, whose
leave-one-out scores come in closed form. A logit over the values then weighs those scores, and the
cues that need no learning, by how well each did on the products that it was not fitted to.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, sparse, special

LANDMARKS = 512
MOST_EXAMPLES = 5_000
MOST_CELLS = 60_000  # Examples times values that the logit is fitted to.
FEWEST_EXAMPLES = 5
RIDGE = 0.15
FOLDS = 4


@dataclass(frozen=True)
class View:
    """Features with a row for each product, and which products have them."""

    features: Any
    has: np.ndarray

    def links(self, rows: np.ndarray, examples: np.ndarray) -> np.ndarray:
        """Which of `rows` it has anything to go on for. A word that no example has is nothing."""
        if not sparse.issparse(self.features):
            return self.has[rows]
        return self.has[rows] & (self.features[rows] @ self.features[examples].sum(axis=0) > 0)


@dataclass(frozen=True)
class Cue:
    """Evidence for each value, as `of(rows)`, and its weight until examples show another."""

    of: Callable[[np.ndarray], np.ndarray]
    weight: float
    doubt: float  # How far examples may easily move that weight.
    has: np.ndarray | None = None  # The products that have it, if not all.
    rival: "Cue | None" = None  # A better cue, which takes its whole weight where it is had.


def likeness(points: np.ndarray, has: np.ndarray) -> View:
    """Features whose dot products approach a Gaussian kernel (Nyström's method)."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(has))[:LANDMARKS]
    if len(rows) < 2:
        return View(np.zeros((len(has), 1), np.float32), np.zeros_like(has))
    marks = points[rows]
    scale = max(2 * float(marks.var(axis=0).sum()), 1e-6)

    def kernel(some: np.ndarray) -> np.ndarray:
        apart = np.square(some).sum(1)[:, None] - 2 * some @ marks.T + np.square(marks).sum(1)
        return np.exp(-np.maximum(apart, 0) / scale)

    strengths, axes = np.linalg.eigh(kernel(marks).astype(float))
    whiten = (axes[:, strengths > 1e-3] / np.sqrt(strengths[strengths > 1e-3])).astype(np.float32)
    features = np.zeros((len(has), whiten.shape[1]), np.float32)
    for some in np.array_split(np.flatnonzero(has), has.sum() // 4_096 + 1):
        features[some] = kernel(points[some]) @ whiten
    return View(features, has)


def ridge(features: Any, targets: np.ndarray) -> tuple[Callable[[Any], np.ndarray], np.ndarray]:
    """A scorer of rows, and each example's score had it been left out. Both are less the mean."""
    count, mean = len(targets), targets.mean(axis=0)
    centre = np.asarray(features.mean(axis=0), float).ravel()
    gram = features.T @ features
    gram = (gram.toarray() if sparse.issparse(gram) else gram) - count * np.outer(centre, centre)
    inverse = np.linalg.inv(gram + RIDGE * np.eye(len(centre))).astype(features.dtype)
    solved = features @ inverse - (centre @ inverse).astype(features.dtype)
    weights = solved.T @ (targets - mean).astype(features.dtype)

    def score(rows: Any) -> np.ndarray:
        return rows @ weights - centre @ weights

    leverage = np.asarray((features * solved).sum(axis=1)).ravel() - solved @ centre + 1 / count
    held_out = targets - (targets - mean - score(features)) / (1 - leverage[:, None])
    return score, held_out - (count * mean - targets) / (count - 1)


def _odds(share: np.ndarray) -> np.ndarray:
    return special.logit((np.clip(share, 0, 1) + 0.01) / 1.02)


class Guesser:
    """`truth` has a row for each of `examples`, and a column for each value.

    With one value to a product, the last column is “none of these”.
    """

    def __init__(
        self,
        views: Sequence[View],
        cues: Sequence[Cue],
        examples: np.ndarray,
        truth: np.ndarray,
        several: bool,
    ) -> None:
        self.views, self.cues, self.several = views, cues, several
        order = np.random.default_rng(0).permutation(len(examples))[:MOST_EXAMPLES]
        self.examples, self.truth = examples[order], truth[order].astype(float)
        self._never_empty = len(order) >= FEWEST_EXAMPLES and bool(self.truth.any(axis=1).all())
        self.scorers: dict[int, Callable[[Any], np.ndarray]] = {}
        held_out = {}
        for at, view in enumerate(views):
            own = view.has[self.examples]
            if own.sum() >= FEWEST_EXAMPLES:
                held_out[at] = np.zeros_like(self.truth)
                features = view.features[self.examples[own]]
                self.scorers[at], held_out[at][own] = ridge(features, self.truth[own])
        self._has = [cue.has for cue in cues] + [views[at].has for at in self.scorers]
        others = self.truth.sum(axis=0) - self.truth
        self._evidence = self._stack(self.examples, held_out, others, len(self.truth) - 1)
        self._kinds = self._kind_of(self.examples)
        self._weights: dict[int, np.ndarray] = {}

    def _kind_of(self, rows: np.ndarray) -> np.ndarray:
        """The evidence that each product has, as bits. A guess with no photo is weighed as such."""
        kinds = np.zeros(len(rows), int)
        for at, has in enumerate(self._has):
            kinds += (1 if has is None else has[rows]) << at
        return kinds

    def _stack(
        self, rows: np.ndarray, scores: dict[int, np.ndarray], counts: np.ndarray, among: int
    ) -> np.ndarray:
        """Products × values × pieces of evidence."""
        shape, values = (len(rows), self.truth.shape[1]), self.truth.shape[1]
        if self.several:
            share = (counts + 1 / (values + 2)) / (max(among, 0) + 1)
            base, last = special.logit(share), np.ones(shape)
        else:
            share = (counts + 1) / (max(among, 0) + values)
            base, last = np.log(share), np.arange(values) == values - 1
        layers = [base, last, *(cue.of(rows) for cue in self.cues)]
        for score in scores.values():  # As a change in the odds, so that rare values count too.
            layers.append(_odds(score + share) - _odds(share))
        return np.stack(
            [np.broadcast_to(layer, shape) for layer in layers], axis=-1, dtype=np.float32
        )

    def _chances(self, scores: np.ndarray) -> np.ndarray:
        return special.expit(scores) if self.several else special.softmax(scores, axis=1)

    def _fit(self, kind: int, among: np.ndarray | bool = True) -> np.ndarray:
        rows = np.flatnonzero((self._kinds & kind == kind) & among)
        rows = rows[: max(MOST_CELLS // self.truth.shape[1], 300)]
        used = np.array([1, 1, *(kind >> at & 1 for at in range(len(self._has)))], bool)
        had = {id(cue) for at, cue in enumerate(self.cues) if kind >> at & 1}
        of_cues = [(cue.weight * (id(cue.rival) not in had), cue.doubt) for cue in self.cues]
        usual, doubt = np.array([(1, 0.3), (0, 1), *of_cues, *[(0, 0.7)] * len(self.scorers)])[
            used
        ].T
        evidence, truth = self._evidence[rows][..., used].astype(float), self.truth[rows]
        flat = evidence.reshape(-1, len(usual))

        def loss(moves: np.ndarray) -> tuple[float, np.ndarray]:
            scores = (flat @ (usual + moves * doubt)).reshape(truth.shape)
            total = np.logaddexp(0, scores) if self.several else special.logsumexp(scores, axis=1)
            slope = (self._chances(scores) - truth).ravel() @ flat
            return total.sum() - (scores * truth).sum() + moves @ moves / 2, slope * doubt + moves

        weights = np.zeros(len(used))
        weights[used] = usual
        if len(rows):
            found = optimize.minimize(loss, 0 * usual, jac=True, method="L-BFGS-B", tol=1e-5)
            weights[used] += found.x * doubt
        return weights

    def _weights_for(self, kind: int) -> np.ndarray:
        if kind not in self._weights:
            self._weights[kind] = self._fit(kind)
        return self._weights[kind]

    def chances(self, rows: np.ndarray) -> np.ndarray:
        """Each value's probability, for products that are not examples."""
        scores = {at: score(self.views[at].features[rows]) for at, score in self.scorers.items()}
        evidence = self._stack(rows, scores, self.truth.sum(axis=0), len(self.truth))
        kinds, places = np.unique(self._kind_of(rows), return_inverse=True)
        weights = np.array([self._weights_for(kind) for kind in kinds.tolist()])[places]
        return self._possible(self._chances(np.einsum("rve,re->rv", evidence, weights)))

    def held_out(self) -> np.ndarray:
        """The same for `examples`, each by regressions and a logit that never saw its answer."""
        scores, folds = np.zeros_like(self.truth), np.arange(len(self.truth)) % FOLDS
        for kind, fold in np.unique(np.column_stack([self._kinds, folds]), axis=0).tolist():
            own = (self._kinds == kind) & (folds == fold)
            scores[own] = self._evidence[own] @ self._fit(kind, folds != fold)
        return self._possible(self._chances(scores))

    def _possible(self, chances: np.ndarray) -> np.ndarray:
        """Given that there is some value, if every example has one."""
        if not (self.several and self._never_empty):
            return chances
        return np.minimum(chances / np.maximum(1 - (1 - chances).prod(axis=1), 1e-9)[:, None], 1)

    def best(self, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The likeliest whole answer for each product, as a mask of values, and its probability."""
        first = np.arange(chances.shape[1]) == chances.argmax(axis=1)[:, None]
        if not self.several:
            return first, chances.max(axis=1)
        chosen = (chances >= 0.5) | (first & self._never_empty)
        return chosen, np.where(chosen, chances, 1 - chances).prod(axis=1)


def typicality(views: Sequence[View], answered: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """How far each of `rest` is like the answered products, from 0 to 1.

    A file that names the stone only where there is one teaches nothing of pieces without.
    """
    rows = np.concatenate([answered, rest])
    guesser = Guesser(views, [], rows, (np.arange(len(rows)) < len(answered))[:, None], True)
    usual = guesser.held_out()[:, 0]
    likely = np.zeros(rows.max() + 1)
    for some in np.array_split(rest, len(rest) // 4_096 + 1):
        likely[some] = guesser.chances(some)[:, 0]
    likely[guesser.examples] = usual
    among_answered = usual[guesser.truth[:, 0] > 0]
    return np.minimum(
        2 * likely[rest] / np.median(among_answered if len(among_answered) else usual), 1
    )
