"""Whether a theme's share of the comments has risen or fallen by more than chance."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control, fisher_exact

RECENT, EARLIER = 60, 180  # Days up to the latest comment, and the days before those.
FALSE_ALARMS = 0.05
LEAST_CHANGE = 1.25  # In a big shop even a trifle is beyond chance.


def trends(days: np.ndarray, themes: Mapping[int, np.ndarray]) -> dict[int, dict[str, Any]]:
    """`days` dates every comment, or is NaN, and each theme lists its comments' places in it."""
    ago = np.fmax.reduce(days, initial=0) - days
    periods = np.array([ago < RECENT, (ago >= RECENT) & (ago < RECENT + EARLIER)])
    totals = periods.sum(axis=1)
    if not (themes and totals.all()):
        return {}
    counts = np.array([periods[:, places].sum(axis=1) for places in themes.values()])
    chances = false_discovery_control([fisher_exact([n, totals - n]).pvalue for n in counts])
    found = {}
    for theme, own, chance in zip(themes, counts, chances, strict=True):
        now, before = (own / totals).tolist()
        moved = chance < FALSE_ALARMS and max(now, before) >= LEAST_CHANGE * min(now, before)
        found[theme] = {
            "direction": "steady" if not moved else "rising" if now > before else "falling",
            "recent": int(own[0]),
            "earlier": int(own[1]),
            "recent_share": now,
            "earlier_share": before,
        }
    return found
