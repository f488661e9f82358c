"""Which products look like a piece in a member's own photo, and how a match is scored."""

from collections.abc import Sequence

import numpy as np

from recommender.engine.neighbours import nearest, unit

KEPT = 100  # For each piece, so that some are left after stock and her profile.
COLOUR_SHARE = 0.25
CENTRING = 0.8  # Not all, or in a shop of one or two products nothing would be left to compare.
ALIKE, CLOSE, VERY_CLOSE = 0.35, 0.6, 0.8


def seed_bar(confirmed: bool) -> float:
    """A box that nobody has looked at may hold no piece at all."""
    return ALIKE if confirmed else CLOSE


def score(likeness: float, preference: float) -> float:
    """The product that she would like least is worth half as much as her favourite."""
    return likeness * (1 + preference) / 2


class Matcher:
    """Likeness is 1 for the same photo, and near 0 for two of the shop's photos at random."""

    def __init__(self, vectors: np.ndarray, colours: np.ndarray, offered: np.ndarray) -> None:
        self.products = np.flatnonzero(offered)
        numbers = np.hstack([vectors[offered], colours[offered]])
        self.split = vectors.shape[1]
        self.centre = CENTRING * numbers.sum(axis=0) / max(len(numbers), 1)
        self.pool = self._placed(numbers)

    def _placed(self, numbers: np.ndarray) -> np.ndarray:
        parts = np.split(numbers - self.centre, [self.split], axis=1)
        shares = zip(parts, (1 - COLOUR_SHARE, COLOUR_SHARE), strict=True)
        return np.hstack([share**0.5 * unit(part) for part, share in shares], dtype=np.float32)

    def nearest(self, pieces: Sequence[np.ndarray]) -> list[list[tuple[int, float]]]:
        """(product, likeness), the nearest first, from each piece's vector and then its colours."""
        found: list[list[tuple[int, float]]] = [[] for _ in pieces]
        # A piece has no numbers if its photo was lost; the shop has none until it is encoded.
        if fit := [at for at, piece in enumerate(pieces) if len(piece) == len(self.centre)]:
            queries = self._placed(np.array([pieces[at] for at in fit], np.float32))
            for at, rows, alike in zip(fit, *nearest(queries, self.pool, KEPT), strict=True):
                pairs = zip(self.products[rows].tolist(), alike.tolist(), strict=True)
                found[at] = [pair for pair in pairs if pair[1] >= ALIKE]
        return found
