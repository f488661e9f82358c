"""An experiment's figures, as plain data. Arms are numbered from 0, which is the control."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from recommender.engine.surrogates import Columns, Estimate, Index, difference, mean

PASSED, FAILED, UNCLEAR = "passed", "failed", "unclear"
FEWEST = 2  # Rows in an arm, without which it has no spread.
LEVEL = 0.05
UNEVEN = 0.001  # Looked at every day, a laxer test would cry wolf.
Figures = dict[str, Any]


def _plain(estimate: Estimate) -> Figures:
    return estimate._asdict() | {"sign": estimate.sign}


def split(names: Sequence[str], arms: np.ndarray) -> Figures:
    """Pearson's test of the arms' sizes against equal shares."""
    sizes = np.bincount(arms, minlength=len(names))
    distance = ((sizes - sizes.mean()) ** 2).sum() / (sizes.mean() or 1)
    return {
        "arms": [{"name": n, "members": s} for n, s in zip(names, sizes.tolist(), strict=True)],
        "uneven": bool(scipy.special.chdtrc(len(names) - 1, distance) < UNEVEN),
    }


def short_term(names: Sequence[str], arms: np.ndarray, metrics: Columns) -> list[Figures]:
    """Each metric's mean in each arm, and its difference from the control's."""
    return [
        {
            "metric": metric,
            "arm": name,
            "mean": _plain(mean(own[arms == at])),
            "effect": _plain(difference(own[arms == at], own[arms == 0])) if at else None,
        }
        for metric, own in metrics.items()
        for at, name in enumerate(names)
    ]


def long_term(
    names: Sequence[str],
    arms: np.ndarray,
    index: Index,
    columns: Columns,
    outcome: np.ndarray,
    fewest: int = FEWEST,
) -> Figures:
    """Each arm's expected effect, and its back-test on the rows whose outcome is not NaN."""
    effects, known = [], ~np.isnan(outcome)
    for at, name in enumerate(names[1:], 1):
        arm, control = arms == at, arms == 0
        effect: Figures = {"arm": name, "members": int((arm | control).sum()), "test": None}
        effect["expected"] = _plain(index.effect(columns, arm, control))
        if min((arm & known).sum(), (control & known).sum()) >= fewest:
            level = LEVEL / (len(names) - 1)
            effect["test"] = _back_test(
                index, columns, outcome, arm & known, control & known, level
            )
        effects.append(effect)
    return {"effects": effects, "history": index.rows, "explained": index.explained}


def _back_test(
    index: Index,
    columns: Columns,
    outcome: np.ndarray,
    arm: np.ndarray,
    control: np.ndarray,
    level: float,
) -> Figures:
    """Agreeing on an effect that cannot be told from zero proves nothing, so it is no pass."""
    predicted = index.effect(columns, arm, control)
    observed = difference(outcome[arm], outcome[control])
    chance = index.miss(columns, outcome, arm, control).chance
    agreed = observed.sign and observed.sign == predicted.sign
    return {
        "predicted": _plain(predicted),
        "observed": _plain(observed),
        "members": int((arm | control).sum()),
        "chance": chance,
        "verdict": FAILED if chance < level else PASSED if agreed else UNCLEAR,
    }


def standing(tests: Sequence[Figures]) -> str:
    """One in twenty back-tests fails by luck, so among many a failure must be the clearer."""
    if any(test["chance"] < LEVEL / len(tests) for test in tests):
        return FAILED
    verdicts = [test["verdict"] for test in tests]
    return PASSED if verdicts.count(PASSED) > verdicts.count(FAILED) else UNCLEAR
