"""Time and memory of ranking on a made-up shop: python -m benchmarks.ranking."""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import TypeVar

import numpy as np
from scipy import sparse

from recommender.engine.history import Kind
from recommender.engine.ranking import (
    Catalogue,
    Events,
    Ranker,
    Strategy,
    backtest,
    learn_behaviour,
    learn_blend,
)
from recommender.engine.style import place

T = TypeVar("T")

STYLES, ATTRIBUTES, VALUES, WORDS = 50, 20, 10, 128
DAYS, TODAY = 730, 20_000
KINDS = {
    Kind.VIEWED: 0.3,
    Kind.WISHLISTED: 0.15,
    Kind.RECEIVED: 0.1,
    Kind.LIKED: 0.2,
    Kind.LOVED: 0.12,
    Kind.DISLIKED: 0.05,
    Kind.PURCHASED: 0.08,
}
SINGLES = 200


def make_shop(products: int, members: int, events: int) -> tuple[Catalogue, Events]:
    """Each product has a style, and each member mostly keeps to one. Both are long-tailed."""
    random = np.random.default_rng(0)
    styles = np.arange(products) % STYLES
    answers = random.integers(VALUES, size=(STYLES, ATTRIBUTES))[styles]
    stray = random.random(answers.shape) < 0.4
    answers[stray] = random.integers(VALUES, size=stray.sum())
    tags = sparse.csr_array(np.eye(VALUES, dtype=np.float32)[answers].reshape(products, -1))
    text = random.normal(size=(STYLES, WORDS))[styles] + random.normal(size=(products, WORDS))
    catalogue = Catalogue(
        style=place(tags),
        tags=tags,
        text=(text / np.linalg.norm(text, axis=1, keepdims=True)).astype(np.float32),
        price=random.lognormal(4, 0.5, products),
        category=answers[:, 0] + 1,
        brand=random.integers(200, size=products),
        listed=TODAY - random.uniform(0, 4 * DAYS, products),
        offerable=random.random(products) < 0.9,
    )
    who = (members * random.random(events) ** 2).astype(np.int64)
    style = np.where(random.random(events) < 0.7, who, random.integers(STYLES, size=events))
    ranks = (products // STYLES * random.random(events) ** 2).astype(np.int64)
    kinds = random.choice(list(KINDS), events, p=list(KINDS.values()))
    days = np.linspace(TODAY - DAYS, TODAY, events)
    return catalogue, Events(who, ranks * STYLES + style % STYLES, kinds, days)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def learn(name: str, work: Callable[[], T]) -> T:
    result, seconds = timed(work)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{name:<16}{seconds:7.1f} s, peak memory so far {megabytes:,.0f} MB", flush=True)
    return result


def als_rate(events: Events, products: int, members: np.ndarray) -> float:
    from implicit.als import AlternatingLeastSquares

    cells = (events.members.astype(np.int32), events.products.astype(np.int32))
    shape = (events.members.max() + 1, products)
    taken = sparse.csr_matrix((np.ones(len(events), np.float32), cells), shape)
    model = AlternatingLeastSquares(factors=64, num_threads=1, random_state=0)
    model.fit(taken, show_progress=False)
    return len(members) / timed(lambda: model.recommend(members, taken[members], N=40))[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=20_000)
    parser.add_argument("--members", type=int, default=50_000)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--lists", type=int, default=2_000, help="members in the timed batch")
    args = parser.parse_args()
    catalogue, events = make_shop(args.products, args.members, args.events)
    behaviour = learn("learn_behaviour", lambda: learn_behaviour(events, len(catalogue)))
    blend = learn("learn_blend", lambda: learn_blend(catalogue, events))
    learn("backtest", lambda: backtest(catalogue, events))

    members = np.random.default_rng(0).permutation(np.unique(events.members))[: args.lists]
    own = [(events[events.members == member], [member]) for member in members[:SINGLES]]
    ranker, seconds = timed(lambda: Ranker(catalogue, behaviour, blend))
    first = timed(lambda: ranker.recommend(*own[0], Strategy.BLEND))[1]
    print(f"building a Ranker {1000 * seconds:.0f} ms, its first blend {1000 * first:.0f} ms")
    print(f"{'':<16}{'members/s':>10}{'one, p50':>11}{'one, p95':>11}")
    for strategy in Strategy:
        rate = len(members) / timed(partial(ranker.recommend, events, members, strategy))[1]
        alone = [timed(partial(ranker.recommend, *hers, strategy))[1] for hers in own]
        median, tail = 1000 * np.quantile(alone, [0.5, 0.95])
        print(f"{strategy:<16}{rate:10,.0f}{median:8.1f} ms{tail:8.1f} ms", flush=True)
    if find_spec("implicit"):
        print(f"{'implicit ALS':<16}{als_rate(events, len(catalogue), members):10,.0f}")
    else:
        print("Install implicit to compare with its ALS.")


if __name__ == "__main__":
    main()
