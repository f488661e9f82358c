"""Small made-up shops with a planted structure."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from recommender.engine.history import Kind
from recommender.engine.ranking import Catalogue, Events, Ranker, learn_behaviour
from recommender.engine.style import place

TODAY = 20_000.0


def catalogue(tags, **changes):
    """From each product's list of tag numbers."""
    ones = np.zeros((len(tags), 1 + max((max(own, default=0) for own in tags), default=0)))
    for row, own in enumerate(tags):
        ones[row, own] = 1
    matrix, size = sparse.csr_array(ones), len(tags)
    unknown, codes = np.full(size, np.nan), np.zeros(size, int)
    text = np.zeros((size, 1), np.float32)
    plain = Catalogue(place(matrix), matrix, text, unknown, codes, codes, unknown, codes == 0)
    return replace(plain, **changes)


def untagged(size, **changes):
    return catalogue([[]] * size, **changes)


def events(*rows):
    """From (member, product, kind) or (member, product, kind, days ago)."""
    rows = sorted(((*row, 0)[:4] for row in rows), key=lambda row: -row[3])
    members, products, kinds, ages = ([row[at] for row in rows] for at in range(4))
    return Events(members, products, kinds, TODAY - np.array(ages))


def ranker(products, history):
    return Ranker(products, learn_behaviour(history, len(products)))


def circles(products=300, members=200, count=2_400, tagged=True):
    """Members keep to one of ten circles of products: row % 10 == member % 10."""
    random = np.random.default_rng(0)
    who = random.integers(members, size=count)
    rows = random.integers(products // 10, size=count) * 10 + who % 10
    kinds = random.choice([Kind.LIKED, Kind.LOVED, Kind.DISLIKED], count, p=[0.5, 0.45, 0.05])
    tags = [[row % 10, 10 + row % 7, 17 + row % 11] if tagged else [] for row in range(products)]
    return catalogue(tags), Events(who, rows, kinds, np.linspace(TODAY - 300, TODAY, count))
