"""Learning the blend: replay the shop at several past moments, and fit what came next."""

from collections.abc import Iterator

import numpy as np

from recommender.engine.ranking import network
from recommender.engine.ranking.behaviour import Behaviour, learn_behaviour
from recommender.engine.ranking.features import Features
from recommender.engine.ranking.holdout import as_it_stood, liked_before, outcomes
from recommender.engine.ranking.inputs import Arrays, Catalogue, Events
from recommender.engine.ranking.network import Examples
from recommender.engine.ranking.opinions import numbered
from recommender.engine.ranking.profiles import batches

CUTS = (0.5, 0.6, 0.7, 0.78, 0.86, 0.93)  # Shares of the events.
HORIZON = 0.2
MEMBERS = 1_500  # At each cut.
NEWCOMERS = 0.1
CHOSEN, OTHERS = 12, 90
FEWEST_LISTS = 100
NETWORKS, WIDTH = 3, 24


def learn_blend(catalogue: Catalogue, events: Events) -> Arrays:
    """Empty while there is too little history to learn from."""
    events, random = numbered(events), np.random.default_rng(0)
    themes = catalogue.mentions.commonest()
    parts = [part for cut in CUTS for part in _replay(catalogue, events, themes, cut, random)]
    if sum(len(part.chosen) for part, _ in parts) < FEWEST_LISTS:
        return {}
    cheap = parts[0][1]
    features, chosen, offsets = zip(*(part for part, _ in parts), strict=True)
    stacked = np.concatenate(features, dtype=np.float32)
    examples = Examples(stacked, np.concatenate(chosen), np.concatenate(offsets))
    return _fit(examples, cheap) | {"themes": themes}


def _fit(examples: Examples, cheap: int) -> Arrays:
    features = examples.features
    sample = features[:, CHOSEN::10].reshape(-1, features.shape[2]).astype(np.float64)
    centre, spread = sample.mean(axis=0), sample.std(axis=0)
    # A feature that never varied must stay silent if it starts to, as when tags arrive.
    scale = np.where(spread > 1e-4, 1 / spread.clip(0.02), 0).astype(np.float32)
    features -= centre.astype(np.float32)
    features *= scale
    first = network.fit(examples._replace(features=features[:, :, :cheap]), 0, 0)
    model = network.average([network.fit(examples, WIDTH, seed) for seed in range(NETWORKS)])
    inner = model["inner"] * scale[:, None]
    return {
        "shortlist": first["direct"] * scale[:cheap],
        "direct": model["direct"] * scale,
        "inner": inner,
        "bias": (model["bias"] - centre @ inner).astype(np.float32),
        "outer": model["outer"],
    }


def _replay(
    catalogue: Catalogue,
    events: Events,
    themes: np.ndarray,
    cut: float,
    random: np.random.Generator,
) -> Iterator[tuple[Examples, int]]:
    """Batches of examples, and how many of their first features exist for every product."""
    past, future = events.split(cut)
    future = future[: int(HORIZON * len(events))]
    then = as_it_stood(catalogue, past)
    wanted = outcomes(past, future[then.offerable[future.products]])
    members = random.permutation(np.array(list(wanted), np.int64))
    known = liked_before(past, members) > 0
    regulars = members[known][:MEMBERS]
    members = np.append(regulars, members[~known][: int(NEWCOMERS * len(regulars))])
    if not len(members):
        return
    behaviour = Behaviour(learn_behaviour(past, len(catalogue)), len(catalogue))
    features = Features(then, behaviour, themes)
    # The sample leans to the products that compete for the top, and the offsets undo the lean.
    appeal = (behaviour.popularity + behaviour.popularity[then.offerable].mean() / 4 + 1e-6) ** 0.75
    for places, profiles in batches(past, members, behaviour):
        signals = features.signals(profiles)
        chances = appeal * (1 + signals[2]) * (then.offerable & ~profiles.barred)
        rows = np.zeros((profiles.size, CHOSEN + OTHERS), np.int64)
        chosen = np.zeros((profiles.size, CHOSEN), np.float32)
        offsets = np.zeros((profiles.size, OTHERS), np.float32)
        for at, member in enumerate(members[places].tolist()):
            chances[at, wanted[member]] = 0
            if chances[at].any():
                hers = random.permutation(wanted[member])[:CHOSEN]
                # More choices are better evidence, but the busiest members must not drown the rest.
                rows[at, : len(hers)], chosen[at, : len(hers)] = hers, 0.5 / len(hers) ** 0.5
                rows[at, CHOSEN:], offsets[at] = _draw(chances[at], random)
        # Half precision while they wait for the other cuts, whose learning needs the memory.
        pairs = features.pairs(profiles, signals, rows).astype(np.float16)
        examples = Examples(pairs, chosen, offsets)
        yield examples, features.products.shape[1] + len(signals)


def _draw(chances: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A systematic sample, and the log of how many products each draw stands for."""
    edges = np.cumsum(chances, dtype=np.float64)
    stride = edges[-1] / OTHERS
    rows = np.searchsorted(edges, (np.arange(OTHERS) + random.uniform(0.001, 0.999)) * stride)
    return rows, np.log(stride / chances[rows])
