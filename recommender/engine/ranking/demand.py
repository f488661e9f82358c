"""How much each product is wanted: lately, for long, in this season, and by whom."""

import numpy as np

from recommender.engine.ranking.inputs import Arrays, Events
from recommender.engine.ranking.opinions import WEIGHTS, Opinions

HALF_LIVES = (1 / 16, 1 / 4, 1, 4, 16)  # In paces.
YEAR = 365.25
SEASON = 170


def pace(days: np.ndarray) -> float:
    """The days that the shop's latest tenth of events took, as its own unit of time."""
    if not len(days):
        return 1.0
    tenth, half = (float(days[-1] - days[int(share * len(days))]) for share in (0.9, 0.5))
    return max(tenth, half / 20, 1.0)  # One busy day must not make all before it ancient.


def learn_demand(events: Events, held: Opinions, products: int, now: float, unit: float) -> Arrays:
    """Tables with a row for each product. Zeros always mean that nothing is known."""
    liked = held.where(held.weights > 0)
    age = now - liked.first

    def total(weights: np.ndarray) -> np.ndarray:
        return np.bincount(liked.products, liked.weights * weights, products)

    def faded(paces: float) -> np.ndarray:
        return 0.5 ** (age / (paces * unit))

    breadth = np.bincount(liked.members)[liked.members]
    joined = np.full(held.members.max(initial=0) + 1, now)
    np.minimum.at(joined, held.members, held.first)
    returning = liked.first > joined[liked.members] + unit / 4
    # A member who takes everything says less about each piece than one who takes a few.
    vote = 1 / np.bincount(liked.members, faded(2))[liked.members].clip(1)
    again = WEIGHTS[events.kinds] * 0.5 ** ((now - events.days) / (unit / 2))
    counts = [total(faded(paces)) for paces in HALF_LIVES]
    counts += [total(faded(paces) * returning) for paces in (1 / 2, 2)]
    counts += [total(faded(paces) * vote) for paces in (1 / 4, 1)]
    counts += [total(faded(paces) * vote * returning) for paces in (1 / 2, 2)]
    counts += [np.bincount(events.products, again, products)]

    oldest, newest = np.zeros(products), np.full(products, np.inf)
    np.maximum.at(oldest, held.products, now - held.first + 1)
    np.minimum.at(newest, held.products, now - held.last + 1)
    seen = oldest > 0
    fans = total(np.ones(len(age)))
    dislikes = np.bincount(held.products, held.weights < 0, products)
    takers = np.bincount(held.products, minlength=products)

    def lean(values: np.ndarray) -> np.ndarray:
        """How far its members are from the usual one, shrunk where they are few."""
        usual = values.mean() if len(values) else 0
        return total((values - usual) * faded(4)) / (total(faded(4)) + 2)

    traits = [
        seen / (1 + oldest / unit),
        seen / (1 + 8 * oldest / unit),
        1 / (1 + 4 * newest / unit),
        np.log1p(counts[2] / (1.1 - 0.5 ** (oldest / unit))),
        dislikes / (takers + 5),
        lean(liked.weights),
        lean(np.log(breadth)),
        lean(returning),
    ]
    # What it sold in the coming months of past years, beside its share of those whole years.
    past = age > YEAR - SEASON
    coming = past & (-age % YEAR < SEASON)
    gone = age % YEAR < SEASON
    seasons = [total(coming), total(past), total(gone), fans]
    disliked = held.where(held.weights < 0)
    against = np.bincount(disliked.products, 0.5 ** ((now - disliked.last) / unit), products)
    return {
        "popularity": (counts[2] - against).clip(0).astype(np.float32),
        "fans": np.bincount(liked.products, liked.weights > 0.5, products).astype(np.float32),
        "counts": np.stack(counts, axis=1).astype(np.float32),
        "traits": np.stack(traits, axis=1).astype(np.float32),
        "seasons": np.stack(seasons, axis=1).astype(np.float32),
    }
