"""Lays out the back-test's plot: predicted effects across, observed ones up, on one scale."""

from collections.abc import Sequence
from typing import Any

from recommender.engine.trials import Figures
from recommender.experiments.verdicts import amount

LEFT, TOP, SIDE = 70, 10, 280  # As in the template.
_KEYS = ("value", "low", "high")


def back_test(tests: Sequence[Figures]) -> dict[str, Any]:
    ends = [
        0,
        *(t[side][key] for t in tests for side in ("predicted", "observed") for key in _KEYS),
    ]
    margin = (max(ends) - min(ends)) / 10 or 1
    low, high = min(ends) - margin, max(ends) + margin

    def along(value: float) -> int:
        return round(SIDE * (value - low) / (high - low))

    def place(test: Figures) -> dict[str, Any]:
        x = {key: LEFT + along(test["predicted"][key]) for key in _KEYS}
        y = {key: TOP + SIDE - along(test["observed"][key]) for key in _KEYS}
        return {"x": x, "y": y, "verdict": test["verdict"]}

    levels = [(0.0, "0")] + [
        (end, amount(end, high - low)) for end in (min(ends), max(ends)) if abs(end) > margin * 1.5
    ]
    return {
        "points": [place(test) for test in tests],
        "levels": [(LEFT + along(at), TOP + SIDE - along(at), label) for at, label in levels],
    }
