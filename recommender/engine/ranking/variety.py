"""From scored candidates to a list: no run of near-twins, and a few places for new products."""

import numpy as np

from recommender.engine.ranking.inputs import Catalogue
from recommender.engine.ranking.likeness import within

ALIKE, TWINS = 0.7, 0.9
LONGEST_RUN = 2
REPEAT_COST, ADVENTURE_REPEAT_COST = 0.03, 1.0
NEW_EVERY = 10
SPARES, SPARE_POOL = 16, 200
RULE = 1e3  # Outweighs any difference in score.


def arrange(
    catalogue: Catalogue,
    rows: np.ndarray,
    scores: np.ndarray,
    new: np.ndarray,
    count: int,
    adventure: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Members × count: rows (-1 once she has none left), worth, and whether kept for a new one."""
    each, fresh = np.arange(len(rows)), new[rows]
    alike = within(catalogue, rows, rows)
    cost = REPEAT_COST + ADVENTURE_REPEAT_COST * adventure
    left, repeats = scores.copy(), np.zeros_like(scores)
    run, news = np.zeros(rows.shape, np.int32), np.zeros(len(rows), np.int32)
    picked = np.full((len(rows), count), -1)
    worth, kept = np.full(picked.shape, -np.inf), np.zeros(picked.shape, bool)
    for place in range(min(count, rows.shape[1])):
        values = left - cost * np.log1p(repeats)
        # Worth follows the best that was left, so a place given by rule does not drag it down.
        worth[:, place] = values.max(axis=1)
        owed = news < (place + 1 + NEW_EVERY // 5) // NEW_EVERY
        rules = 2 * RULE * (run >= LONGEST_RUN) + RULE * (owed[:, None] & ~fresh)
        choice = (values - rules).argmax(axis=1)
        picked[:, place] = np.where(np.isfinite(worth[:, place]), rows[each, choice], -1)
        kept[:, place] = owed & fresh[each, choice]
        news += fresh[each, choice]
        left[each, choice] = -np.inf
        near = alike[each, choice]
        repeats += np.maximum(near - ALIKE, 0) / (1 - ALIKE)
        run = (run + 1) * (near > TWINS)
    return picked, worth, kept


def spares(catalogue: Catalogue, fame: np.ndarray) -> np.ndarray:
    """Popular products unlike each other, to break a run when her best are all alike."""
    rows = catalogue.order[catalogue.offerable[catalogue.order]]
    rows = rows[np.argsort(-fame[rows], kind="stable")]
    pool = np.union1d(rows[:SPARE_POOL], rows[:: max(len(rows) // SPARE_POOL, 1)])
    pool = catalogue.order[np.isin(catalogue.order, pool)]
    alike = within(catalogue, pool[None], pool[None])[0].clip(0)
    worth, nearest, order = fame[pool] / 2, np.zeros(len(pool)), []
    for _ in range(min(SPARES, len(pool))):
        order.append(int(np.argmax(worth - nearest)))
        worth[order[-1]] = -np.inf
        nearest = np.maximum(nearest, alike[order[-1]])
    return pool[order]
