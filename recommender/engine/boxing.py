"""Fills boxes so that their total worth is highest, within budgets and a shared stock."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy

PLACE_FILLED = 2.0  # More than any worth, so that a full box beats a choice short one.
SAME_CATEGORY = 0.6
MISMATCH = 0.5  # The most that a piece loses for not going with the others.
LEADS = 8
TOGETHER = 1_000  # Boxes in one program.
SECONDS = 30
GAP = 1e-4  # Of a round's total. A looser one lets the solver stop with a place left empty.


class Option(NamedTuple):
    variant: int
    worth: float
    price: float
    category: int  # 0 is unknown. Two such pieces may be alike, so it repeats as any other.


class Order(NamedTuple):
    places: int
    budget: float
    options: Sequence[Option]
    held: frozenset[int] = frozenset()  # The categories already in the box.


def harmonised(order: Order, vectors: np.ndarray, held: np.ndarray) -> Order:
    """Each option loses worth as far as it does not go with the best set that could be made.

    There is a unit vector for each option, and for each piece that is `held` in the box already.
    Pairs would square the program's size, so the set is found greedily, from several leads.
    """
    if len(order.options) < 2 or order.places + len(held) < 2:
        return order
    _, worth, price, category = np.array(order.options).T
    cosines = vectors @ np.vstack([vectors, held]).T
    low, high = np.quantile(cosines[np.eye(len(worth), cosines.shape[1]) == 0], [0.05, 0.95])
    clash = MISMATCH * np.clip((high - cosines) / max(high - low, 1e-3), 0, 1)
    clash[worth > 1] = 0  # A wish: she chose it herself, and the others must suit it.
    repeats = category[:, None] == category
    alone = worth - SAME_CATEGORY * np.isin(category, list(order.held))
    boxed = list(range(len(worth), cosines.shape[1]))

    def losses(chosen: list[int]) -> np.ndarray:
        others = np.arange(len(worth))[:, None] != chosen + boxed
        return (clash[:, chosen + boxed] * others).sum(axis=1) / np.maximum(others.sum(axis=1), 1)

    def grown(lead: int) -> tuple[float, list[int]]:
        chosen, repeated = [lead], 0
        while len(chosen) < order.places:
            again = repeats[:, chosen].any(axis=1)
            gains = alone - losses(chosen) - SAME_CATEGORY * again
            gains[price > order.budget - price[chosen].sum()] = gains[chosen] = -np.inf
            if gains.max() == -np.inf:
                break
            chosen.append(int(gains.argmax()))
            repeated += again[chosen[-1]]
        total = (PLACE_FILLED + alone - losses(chosen))[chosen].sum()
        return total - SAME_CATEGORY * repeated, chosen

    promise = np.where(price <= order.budget, alone - losses([]), -np.inf)
    leads = np.argsort(-promise, kind="stable")[:LEADS]
    _, chosen = max(map(grown, leads.tolist()), key=lambda found: found[0])
    # With one place left, only what is in the box counts.
    left = (worth - losses(chosen if order.places > 1 else [])).tolist()
    options = [option._replace(worth=own) for option, own in zip(order.options, left, strict=True)]
    return order._replace(options=options)


def fill(orders: Sequence[Order], stock: Mapping[int, int]) -> list[list[Option]]:
    """The options chosen for each order. A variant that `stock` lacks is unlimited.

    Very many orders are filled in rounds, each with its fair share of what is left.
    """
    left, boxes = dict(stock), list[list[Option]]([] for _ in orders)
    rounds = -(-len(orders) // TOGETHER)
    for number in range(rounds):
        share = {variant: -(-units // (rounds - number)) for variant, units in left.items()}
        boxes[number::rounds] = chosen = _solve(orders[number::rounds], share)
        for variant, units in Counter(option.variant for box in chosen for option in box).items():
            if variant in left:
                left[variant] -= units
    return boxes


def _solve(orders: Sequence[Order], stock: Mapping[int, int]) -> list[list[Option]]:
    """An integer program: a 0 or 1 for each option, and a count of repeats for each category."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    offered = [(who, option) for who, order in enumerate(orders) for option in order.options]
    boxes: list[list[Option]] = [[] for _ in orders]
    if not offered:
        return boxes
    limits: dict[tuple, float] = {}
    cells: list[tuple[tuple, int, float]] = []
    for column, (who, option) in enumerate(offered):
        order = orders[who]
        bounded: list[tuple[tuple, float, float]] = [(("places", who), 1, order.places)]
        if np.isfinite(order.budget):
            bounded.append((("budget", who), option.price, order.budget))
        if option.variant in stock:
            bounded.append((("stock", option.variant), 1, stock[option.variant]))
        bounded.append((("mix", who, option.category), 1, option.category not in order.held))
        for key, amount, limit in bounded:
            limits[key] = max(limit, 0)
            cells.append((key, column, amount))
    mixes = [key for key in limits if key[0] == "mix"]
    cells += [(key, len(offered) + at, -1) for at, key in enumerate(mixes)]
    row_of = {key: row for row, key in enumerate(limits)}
    keys, columns, amounts = zip(*cells, strict=True)
    matrix = scipy.sparse.csr_array(
        (np.array(amounts, float), ([row_of[key] for key in keys], columns))
    )
    is_option = np.arange(len(offered) + len(mixes)) < len(offered)
    result = milp(
        [-PLACE_FILLED - option.worth for _, option in offered] + [SAME_CATEGORY] * len(mixes),
        constraints=LinearConstraint(matrix, ub=np.array(list(limits.values()), float) + 1e-6),
        integrality=is_option,
        bounds=Bounds(0, np.where(is_option, 1, np.inf)),
        options={"time_limit": SECONDS, "mip_rel_gap": GAP if len(orders) > 1 else 0},
    )
    if result.x is None:
        raise RuntimeError(f"No boxes could be worked out: {result.message}")
    for column in np.flatnonzero(result.x[: len(offered)] > 0.5).tolist():
        boxes[offered[column][0]].append(offered[column][1])
    return boxes
