"""Lays out the line chart that `components/lines.html` draws."""

from collections.abc import Mapping, Sequence
from typing import Any

LEFT, RIGHT, TOP, BOTTOM = 45, 560, 10, 190


def lines(
    steps: Sequence[Any], series: Mapping[str, Sequence[float]], unit: str = ""
) -> dict[str, Any]:
    """The steps are evenly spaced, and the scale takes in zero."""
    values = [0, *(value for own in series.values() for value in own)]
    low, high = min(values), max(values)

    def x(at: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * at / max(len(steps) - 1, 1))

    def y(value: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low or 1))

    return {
        "unit": unit,
        "steps": [(x(at), step) for at, step in enumerate(steps)],
        "levels": [(y(level), level) for level in (low, (low + high) / 2, high)],
        "series": [
            (name, " ".join(f"{x(at)},{y(value)}" for at, value in enumerate(own)))
            for name, own in series.items()
        ],
    }
