"""What members have said of each product, as features of the blend."""

from typing import NamedTuple

import numpy as np

THEMES = 12
FEWEST = 30  # Mentions of a theme, for the blend to learn anything of it.
DOUBT = 5  # Ordinary comments that every product starts with, so that one proves little.
# Most themes say nothing of demand. This takes a share below the least spread that the blend scales
# up, so that it starts quieter than the other features and must earn its weight.
QUIET = 0.05


class Mentions(NamedTuple):
    """A row for each comment, with theme 0, and another for each theme that it touches."""

    products: np.ndarray = np.zeros(0, np.int64)
    themes: np.ndarray = np.zeros(0, np.int64)
    days: np.ndarray = np.zeros(0)

    def where(self, which: np.ndarray) -> "Mentions":
        return Mentions(*(column[which] for column in self))

    def commonest(self) -> np.ndarray:
        themes, counts = np.unique(self.themes[self.themes > 0], return_counts=True)
        order = np.argsort(-counts, kind="stable")[:THEMES]
        return themes[order[counts[order] >= FEWEST]]

    def shares(self, themes: np.ndarray, size: int) -> np.ndarray:
        """Products × themes: its share less the shop's, and so 0 for a theme that has gone."""
        every, *counts = (
            np.bincount(self.products[self.themes == theme], minlength=size)[:size]
            for theme in (0, *themes)
        )
        usual = every / max(every.sum(), 1)
        columns = [(own - own.sum() * usual) / (every + DOUBT) for own in counts]
        return QUIET * np.array(columns, np.float32).reshape(len(themes), size).T
