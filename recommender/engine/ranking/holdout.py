"""The shop as it stood at an earlier moment, and what its members went on to choose."""

from dataclasses import replace

import numpy as np

from recommender.engine.history import Kind
from recommender.engine.ranking.inputs import Catalogue, Events
from recommender.engine.ranking.opinions import POSITIVE


def as_it_stood(catalogue: Catalogue, past: Events) -> Catalogue:
    """Offers what is known to have existed by then. Today's stock says nothing about that."""
    then = past.days.max(initial=-np.inf)
    existed, said = catalogue.listed <= then, catalogue.mentions
    existed[past.products] = True
    return replace(catalogue, offerable=existed, mentions=said.where(said.days <= then))


def outcomes(
    past: Events, future: Events, kinds: tuple[Kind, ...] = POSITIVE
) -> dict[int, np.ndarray]:
    """For each numbered member, the rows that she met so later and had at most seen before."""
    width = max(past.products.max(initial=0), future.products.max(initial=0)) + 1
    met, later = past[past.kinds != Kind.VIEWED], future[np.isin(future.kinds, kinds)]
    keys = np.setdiff1d(later.members * width + later.products, met.members * width + met.products)
    members, starts = np.unique(keys // width, return_index=True)
    return dict(zip(members.tolist(), np.split(keys % width, starts)[1:], strict=True))


def liked_before(past: Events, members: np.ndarray) -> np.ndarray:
    """How many positive events each numbered member has."""
    positive = past.members[np.isin(past.kinds, POSITIVE)].astype(np.int64)
    return np.bincount(positive, minlength=members.max(initial=0) + 1)[members]
