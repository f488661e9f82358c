"""The back-test: learn on the shop's earlier events, and score each strategy on the later ones."""

from typing import Any

import numpy as np

from recommender.engine.history import Kind
from recommender.engine.ranking.behaviour import learn_behaviour
from recommender.engine.ranking.blend import learn_blend
from recommender.engine.ranking.holdout import as_it_stood, liked_before, outcomes
from recommender.engine.ranking.inputs import Catalogue, Events
from recommender.engine.ranking.likeness import within
from recommender.engine.ranking.opinions import numbered
from recommender.engine.ranking.ranker import Ranker
from recommender.engine.ranking.strategies import Strategy

SPLIT = 0.8
TOP = 40
MOST_MEMBERS, MOST_NEWCOMERS = 3_000, 500
FEWEST_MEMBERS = 30
RESAMPLES = 1_000
VARIETY_LISTS = 200
HISTORIES = {"0": (0, 0), "1–2": (1, 2), "3–9": (3, 9), "10+": (10, np.inf)}


def backtest(catalogue: Catalogue, events: Events) -> dict[str, Any]:
    """Headline figures are over members who had liked something before the split."""
    past, future = numbered(events).split(SPLIT)
    wanted, dislikes = outcomes(past, future), outcomes(past, future, (Kind.DISLIKED,))
    members = np.random.default_rng(0).permutation(np.array(list(wanted), np.int64))
    known = liked_before(past, members) > 0
    members = np.append(members[known][:MOST_MEMBERS], members[~known][:MOST_NEWCOMERS])
    history = liked_before(past, members)
    known = history > 0
    ranker = ranker_at(catalogue, past)
    targets = [wanted[member] for member in members.tolist()]
    new_targets = [rows[ranker.new[rows] & ranker.catalogue.offerable[rows]] for rows in targets]
    unwanted = [dislikes.get(member, members[:0]) for member in members[known].tolist()]
    disliked = sum(map(len, unwanted))
    offered = ranker.catalogue.offerable.sum() if known.any() else 0
    figures, recalls = {}, {}
    for strategy in Strategy:
        if strategy == Strategy.BLEND and not ranker.blend:
            continue
        lists = ranker.recommend(past, members, strategy, TOP).rows
        recall, ndcg = accuracy(lists, targets)
        recalls[strategy] = recall[known]
        shown = np.unique(lists[known])
        figures[strategy.value] = {
            "recall": interval(recall[known]),
            "ndcg": interval(ndcg[known]),
            "coverage": _share((shown >= 0).sum(), offered),
            "variety": _variety(catalogue, lists[known][:VARIETY_LISTS]),
            "dislike_rate": _share(_hits(lists[known], unwanted).sum(), disliked),
            "by_history": {
                label: interval(recall[(history >= least) & (history <= most)])
                for label, (least, most) in HISTORIES.items()
            },
            "new_products": interval(accuracy(lists, new_targets)[0]),
        }
    auto, decided = _choose(recalls)
    return {
        "auto": auto.value,
        "decided": decided,
        "split_day": float(future.days[0]) if len(future) else None,
        "events_before": len(past),
        "events_after": len(future),
        "members": int(known.sum()),
        "dislikes": disliked,
        "strategies": figures,
    }


def ranker_at(catalogue: Catalogue, past: Events) -> Ranker:
    """All that the back-test recommends with. It is never shown a later event."""
    then = as_it_stood(catalogue, past)
    return Ranker(then, learn_behaviour(past, len(then)), learn_blend(then, past))


def _choose(recalls: dict[Strategy, np.ndarray]) -> tuple[Strategy, bool]:
    """The winner, and whether there was enough history to tell."""
    if len(recalls[Strategy.TASTE_GRAPH]) < FEWEST_MEMBERS:
        return Strategy.TASTE_GRAPH, False

    def beats(one: Strategy, other: Strategy) -> bool:
        return bool(interval(recalls[one] - recalls[other])["low"] > 0)

    leader = max(recalls, key=lambda strategy: recalls[strategy].mean())
    if not any(beats(leader, other) for other in recalls):
        return Strategy.TASTE_GRAPH, False
    # The blend holds the others, and gains most from the events held out here: it takes a tie.
    for favoured in (Strategy.BLEND, Strategy.TASTE_GRAPH):
        if favoured in recalls and not beats(leader, favoured):
            return favoured, True
    return leader, True


def _hits(lists: np.ndarray, targets: list[np.ndarray]) -> np.ndarray:
    found = [(rows[:, None] == hers).any(axis=1) for rows, hers in zip(lists, targets, strict=True)]
    return np.array(found, bool).reshape(lists.shape)


def accuracy(lists: np.ndarray, targets: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Recall and NDCG for each member who has a target."""
    sizes = np.array([len(rows) for rows in targets], np.int64)
    hits, sizes = _hits(lists, targets)[sizes > 0], sizes[sizes > 0]
    gains = 1 / np.log2(np.arange(TOP) + 2)
    return hits.sum(axis=1) / sizes, hits @ gains / np.cumsum(gains)[sizes.clip(max=TOP) - 1]


def interval(values: np.ndarray) -> dict[str, Any]:
    """The mean over members, with its 95% bootstrap interval."""
    if not len(values):
        return {"mean": None, "low": None, "high": None, "members": 0}
    random = np.random.default_rng(0)
    means = values[random.integers(len(values), size=(RESAMPLES, len(values)))].mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975]).tolist()
    return {"mean": float(values.mean()), "low": low, "high": high, "members": len(values)}


def _variety(catalogue: Catalogue, lists: np.ndarray) -> float | None:
    """One less the mean likeness of two products on one list."""
    real = lists >= 0
    pairs = real[:, :, None] & real[:, None] & ~np.eye(TOP, dtype=bool)
    if not pairs.any():
        return None
    return float(1 - within(catalogue, lists, lists)[pairs].clip(0, 1).mean())


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
