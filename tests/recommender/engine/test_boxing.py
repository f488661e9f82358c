from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine import boxing, rates
from recommender.engine.boxing import Option, Order


def worth(box):
    repeats = len(box) - len({option.category for option in box})
    return (
        sum(boxing.PLACE_FILLED + option.worth for option in box) - boxing.SAME_CATEGORY * repeats
    )


def orders_from(seed, count):
    luck = np.random.default_rng(seed)
    prices = luck.integers(10, 60, 5).tolist()
    return [
        Order(
            2,
            float(luck.integers(30, 120)),
            [Option(v, luck.random(), prices[v], 1 + v % 3) for v in range(5)],
        )
        for _ in range(count)
    ]


@settings(max_examples=30)
@given(st.integers(0, 9999))
def test_the_boxes_are_as_good_as_trying_everything(seed):
    orders, stock = orders_from(seed, 2), dict.fromkeys(range(4), 1)
    possible = [
        [
            box
            for size in range(3)
            for box in combinations(order.options, size)
            if sum(o.price for o in box) <= order.budget
        ]
        for order in orders
    ]
    best = max(
        worth(a) + worth(b)
        for a, b in product(*possible)
        if not {o.variant for o in a} & {o.variant for o in b} & stock.keys()
    )
    assert sum(map(worth, boxing.fill(orders, stock))) == pytest.approx(best, rel=boxing.GAP)


@pytest.mark.parametrize("seed", range(5))
def test_together_fills_every_place_that_alone_would(seed):
    luck = np.random.default_rng(seed)
    prices = luck.integers(20, 90, 300)
    orders = [
        Order(
            3,
            float(luck.integers(90, 130)) if who < 8 else np.inf,
            [Option(v, luck.random(), prices[v], 1 + v % 4) for v in luck.permutation(300)[:20]],
        )
        for who in range(100)
    ]
    alone = [len(boxing.fill([order], {})[0]) for order in orders]
    assert [len(box) for box in boxing.fill(orders, {})] == alone


def test_rounds_keep_to_the_stock(monkeypatch):
    monkeypatch.setattr(boxing, "TOGETHER", 4)
    boxes = boxing.fill(orders_from(0, 18), dict.fromkeys(range(5), 3))
    assert set(Counter(option.variant for box in boxes for option in box).values()) == {3}


def test_intervals_cover_the_truth_when_members_recur():
    luck, members, covered = np.random.default_rng(0), np.repeat(np.arange(80), 8), Counter()
    for _ in range(400):
        happened, treated = luck.random(640) < luck.beta(1, 3, 80)[members], luck.random(640) < 0.5
        rate, gap = (
            rates.rate(happened, members),
            rates.within(happened, treated, luck.integers(60, size=640)),
        )
        covered.update(rate=rate["low"] < 0.25 < rate["high"], gap=gap["low"] < 0 < gap["high"])
    assert all(0.92 < count / 400 < 0.99 for count in covered.values())
