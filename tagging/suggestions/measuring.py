"""How right an attribute's guesses are on held-out products, and which tags they contradict."""

from collections.abc import Collection
from typing import Any

import numpy as np

from tagging.statistics.guessing import FEWEST_EXAMPLES, Guesser
from tagging.suggestions.guesses import ENOUGH, OTHER, SURE

LEVELS = (0.5, 0.8, 0.9, 0.95, 0.98)
FAR_FETCHED = 0.03
MOST_DOUBTS = 200


def measure(guesser: Guesser, values: np.ndarray, settled: Collection[int]) -> dict[str, Any]:
    """`levels` holds each confidence, the held-out guesses at or above it, and the right ones."""
    count, truth = len(guesser.examples), guesser.truth > 0
    if count < FEWEST_EXAMPLES:
        return {"examples": count, "levels": [], "doubts": []}
    chances = guesser.held_out()
    chosen, confidence = guesser.best(chances)
    right = (chosen == truth).all(axis=1)
    confidence[chosen[:, values == OTHER].any(axis=1)] = 0
    # Where several values are allowed, the most surprising one speaks for the answer.
    as_tagged = np.where(truth, chances, 1 - chances if guesser.several else 1).min(axis=1)
    doubted = (as_tagged < FAR_FETCHED) & (guesser.several | (confidence >= SURE))
    doubted &= (count >= ENOUGH) & ~np.isin(guesser.examples, list(settled))
    doubted &= ~(truth | chosen)[:, values == OTHER].any(axis=1)
    return {
        "examples": count,
        "accuracy": float(right.mean()),
        "commonest": float(np.unique(truth, axis=0, return_counts=True)[1].max() / count),
        "levels": [
            [level, int((confidence >= level).sum()), int(right[confidence >= level].sum())]
            for level in LEVELS
        ],
        "doubts": [
            [
                int(guesser.examples[at]),
                *(sorted(filter(None, values[mask[at]].tolist())) for mask in (truth, chosen)),
                round(float(1 - as_tagged[at] if guesser.several else confidence[at]), 4),
            ]
            for at in np.flatnonzero(doubted)[np.argsort(as_tagged[doubted])][:MOST_DOUBTS]
        ],
    }
