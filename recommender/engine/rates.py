"""Rates and their differences, with 95% intervals. An undefined figure is None."""

from typing import Any

import numpy as np

Z = 1.959964
Figure = dict[str, Any]


def _figure(mean: float | None, low: float | None, high: float | None, cases: int) -> Figure:
    return {"mean": mean, "low": low, "high": high, "cases": cases}


def rate(happened: np.ndarray, members: np.ndarray) -> Figure:
    """Wilson's interval, widened as far as one member's cases go together."""
    cases = len(happened)
    if not cases:
        return _figure(None, None, None, 0)
    share = float(happened.mean())
    by_member = np.bincount(np.unique(members, return_inverse=True)[1], happened - share)
    spread = cases * share * (1 - share)
    n = cases / max(float(by_member @ by_member) / spread if spread else 1, 1)
    centre = (share + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half = Z * (share * (1 - share) / n + Z**2 / (4 * n**2)) ** 0.5 / (1 + Z**2 / n)
    return _figure(share, max(centre - half, 0), min(centre + half, 1), cases)


def mean(amounts: np.ndarray, members: np.ndarray) -> Figure:
    """With a standard error that allows for one member's cases going together."""
    people, rows = np.unique(members, return_inverse=True)
    if len(people) < 2:
        return _figure(None, None, None, len(amounts))
    centre = float(amounts.mean())
    by_member = np.bincount(rows, amounts - centre)
    half = (
        Z * (float(by_member @ by_member) * len(people) / (len(people) - 1)) ** 0.5 / len(amounts)
    )
    return _figure(centre, max(centre - half, 0), centre + half, len(amounts))


def difference(one: Figure, other: Figure) -> Figure:
    """Newcombe's interval, from the two figures' own."""
    if one["mean"] is None or other["mean"] is None:
        return _figure(None, None, None, 0)
    gap = one["mean"] - other["mean"]
    down = float(np.hypot(one["mean"] - one["low"], other["high"] - other["mean"]))
    up = float(np.hypot(one["high"] - one["mean"], other["mean"] - other["low"]))
    return _figure(gap, gap - down, gap + up, one["cases"] + other["cases"])


def within(happened: np.ndarray, treated: np.ndarray, groups: np.ndarray) -> Figure:
    """Mantel and Haenszel's difference inside groups that have both kinds, with Sato's variance."""
    rows = np.unique(groups, return_inverse=True)[1]
    tallies = (treated, ~treated, happened & treated, happened & ~treated)
    n1, n0, x1, x0 = (np.bincount(rows, tally) for tally in tallies)
    n1, n0, x1, x0 = (tally[(n1 > 0) & (n0 > 0)] for tally in (n1, n0, x1, x0))
    n = n1 + n0
    if not len(n):
        return _figure(None, None, None, 0)
    weight = float((n1 * n0 / n).sum())
    gap = float(((x1 * n0 - x0 * n1) / n).sum()) / weight
    p = ((n1**2 * x0 - n0**2 * x1 + n1 * n0 * (n0 - n1) / 2) / n**2).sum()
    q = ((x1 * (n0 - x0) + x0 * (n1 - x1)) / (2 * n)).sum()
    # The last term keeps a handful of like outcomes from passing for certainty.
    half = Z * max(float(gap * p + q), 0) ** 0.5 / weight + 0.5 / weight
    return _figure(gap, max(gap - half, -1), min(gap + half, 1), int(n.sum()))


def median(amounts: np.ndarray) -> Figure:
    """With the interval between two order statistics."""
    if not (cases := len(amounts)):
        return _figure(None, None, None, 0)
    reach = min(Z / (2 * cases**0.5), 0.5)
    low, middle, high = np.quantile(amounts, [0.5 - reach, 0.5, 0.5 + reach]).tolist()
    return _figure(middle, low, high, cases)
