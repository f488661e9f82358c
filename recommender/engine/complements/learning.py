"""Trains the network, weighs it against closeness and popularity, and measures the result."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from recommender.engine.complements import features, mining, network
from recommender.engine.complements.features import Pieces
from recommender.engine.complements.matching import COUNT
from recommender.engine.complements.network import Lessons, Weights

NEIGHBOUR_TRUST, NEIGHBOUR_SHARE = 0.1, 0.2
CASES, RIVALS = 4_000, 30
# The weights of the network, closeness, the logarithm of a piece's uses, and being unused.
USUAL_BLEND = np.array([3.0, 1.0, 0.5, 0.0])
DISTANCES = np.linspace(0, 4, 17)


class Placed(NamedTuple):
    """A partner's score is the dot product of the vectors, plus its appeal."""

    vectors: np.ndarray
    appeal: np.ndarray


def _popularity(lessons: Lessons) -> np.ndarray:
    uses = lessons.trust @ lessons.sets
    return np.column_stack([np.log(np.maximum(uses, 1)), uses == 0])


def place(learned: np.ndarray, close: np.ndarray, lessons: Lessons, blend: np.ndarray) -> Placed:
    blend = (blend / blend[:2].sum()).astype(np.float32)
    vectors = np.hstack([learned * blend[0] ** 0.5, close * blend[1] ** 0.5])
    return Placed(vectors, (_popularity(lessons) @ blend[2:]).astype(np.float32))


def _train(
    pieces: Pieces, close: np.ndarray, lessons: Lessons, progress: Callable[[float], None]
) -> Weights:
    """Style-space neighbours are added for random products, which may be in no set."""
    random, category = np.random.default_rng(0), pieces.category
    met = mining.by_category(lessons.sets, category)
    together, known = sparse.csr_array(met.T @ met), np.flatnonzero(category)
    count = 1 + int(NEIGHBOUR_SHARE * (len(lessons.trust) + len(lessons.triplets)))
    wanted = np.column_stack([random.choice(known, count), category[random.choice(known, count)]])
    ours, theirs = category[wanted[:, 0]], wanted[:, 1]
    near = mining.neighbours(
        close, category, wanted[(ours != theirs) & (together[ours, theirs] > 0)]
    )
    sets = sparse.vstack([lessons.sets, near], "csr")
    trust = np.append(lessons.trust, np.full(near.shape[0], NEIGHBOUR_TRUST))
    taught = sets.sum(axis=0) > 0
    taught[lessons.triplets] = True
    fitted = features.fit(pieces, taught)
    lessons = Lessons(sets, trust, lessons.triplets)
    return fitted | network.train(features.inputs(pieces, fitted), lessons, progress)


def embed(pieces: Pieces, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
    return network.embed(weights, features.inputs(pieces, weights))


def _cases(lessons: Lessons, chosen: np.ndarray, category: np.ndarray) -> np.ndarray:
    """Pairs from the chosen sets, each source as often as it is trusted."""
    random = np.random.default_rng(0)
    chosen = chosen & (random.random(len(chosen)) < lessons.trust / lessons.trust.max(initial=0))
    return random.permutation(mining.pairs(lessons.sets[np.flatnonzero(chosen)[:CASES]], category))


def _fit_blend(
    spaces: list[np.ndarray], popularity: np.ndarray, cases: np.ndarray, category: np.ndarray
) -> np.ndarray:
    """A conditional logit that picks each partner out from its rivals. Few cases move it little."""
    rivals = mining.rivals(cases[:, 1], category, RIVALS, np.random.default_rng(0))
    options = np.hstack([cases[:, 1:], rivals])
    cosines = [np.einsum("cd,cod->co", own[cases[:, 0]], own[options]) for own in spaces]
    evidence = np.dstack([*cosines, popularity[options]])

    def loss(blend: np.ndarray) -> float:
        surprise = -special.log_softmax(evidence @ blend, axis=1)[:, 0]
        return surprise.sum() + np.square(blend - USUAL_BLEND).sum()

    # No weight is negative, so a new piece never counts for less than one that was used once.
    return optimize.minimize(loss, USUAL_BLEND, bounds=[(0.01, None)] * len(USUAL_BLEND)).x


def standing(placed: Placed, cases: np.ndarray, category: np.ndarray) -> dict[str, float]:
    """How often the partner beats a random piece of its category, and is in the top ten there."""
    above, top = [], []
    for own in np.unique(category[cases[:, 1]]):
        anchors, partners = cases[category[cases[:, 1]] == own].T
        pool = np.flatnonzero(category == own)
        scores = placed.vectors[anchors] @ placed.vectors[pool].T + placed.appeal[pool]
        theirs = scores[np.arange(len(anchors)), np.searchsorted(pool, partners), None]
        better, level = (scores > theirs).sum(axis=1), (scores == theirs).sum(axis=1)
        above.append(1 - (better + (level - 1) / 2) / max(len(pool) - 1, 1))
        top.append(np.clip((COUNT - better) / level, 0, 1))
    return {"accuracy": float(np.hstack(above).mean()), "top": float(np.hstack(top).mean())}


def _squared(vectors: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.square(vectors[one] - vectors[other]).sum(axis=1).clip(0, 4)


def measure(
    methods: dict[str, Placed], cases: np.ndarray, said: np.ndarray, category: np.ndarray
) -> dict[str, Any]:
    """The first method is the one in use. `said` are people's comparisons."""
    cases = cases[np.bincount(category)[category[cases[:, 1]]] > 1][:CASES]
    vectors = next(iter(methods.values())).vectors
    agreed = _squared(vectors, *said.T[[0, 1]]) < _squared(vectors, *said.T[[0, 2]])
    report = {"pairs": len(cases), "compared": len(said), "agreed": int(agreed.sum())}
    if not len(cases):
        return report
    rivals = mining.rivals(cases[:, 1], category, 1, np.random.default_rng(0))[:, 0]
    near, far = (
        np.histogram(_squared(vectors, cases[:, 0], own), DISTANCES)[0].tolist()
        for own in (cases[:, 1], rivals)
    )
    return report | {
        "methods": [
            {"name": name} | standing(own, cases, category) for name, own in methods.items()
        ],
        "distances": [
            {"distance": edge, "partners": ours, "others": theirs}
            for edge, ours, theirs in zip(DISTANCES[1:].tolist(), near, far, strict=True)
        ],
    }


def measure_closeness(close: np.ndarray, lessons: Lessons, category: np.ndarray) -> dict[str, Any]:
    """Nothing was learned, so every set is a fair test."""
    cases = _cases(lessons, np.ones(len(lessons.trust), bool), category)
    methods = {"closeness": Placed(close, np.zeros(len(close)))}
    return measure(methods, cases, lessons.triplets, category)


def learn(
    pieces: Pieces,
    close: np.ndarray,
    lessons: Lessons,
    progress: Callable[[float], None] = lambda share: None,
) -> tuple[Weights, dict[str, Any]]:
    """The weights, from all the lessons, and a report from a trial on four fifths of them.

    Of the trial's other fifth, half sets the blend and half is scored.
    """
    category, random = pieces.category, np.random.default_rng(0)
    # By their products, so that a set and its copy fall on the same side.
    tenth = (lessons.sets.astype(np.int64) @ random.integers(0, 2**31, len(category))) % 10
    held = lessons.triplets.sum(axis=1) % 5 == 0
    kept = np.flatnonzero(tenth >= 2)
    trial = Lessons(lessons.sets[kept], lessons.trust[kept], lessons.triplets[~held])
    weights = _train(pieces, close, trial, lambda share: progress(share / 2))
    learned, popularity = embed(pieces, weights)[0], _popularity(trial)
    tuning, cases = (_cases(lessons, tenth == own, category) for own in (0, 1))
    blend = _fit_blend([learned, close], popularity, tuning[:CASES], category)
    methods = {
        "learned": place(learned, close, trial, blend),
        "closeness": Placed(close, np.zeros(len(close))),
        "popularity": Placed(close[:, :0], trial.trust @ trial.sets),
    }
    met = mining.pairs(trial.sets, category)
    new = ~np.isin(cases @ [len(category), 1], met @ [len(category), 1])
    report = measure(methods, cases[new], lessons.triplets[held], category)
    weights = _train(pieces, close, lessons, lambda share: progress((1 + share) / 2))
    return weights | {"blend": blend}, report
