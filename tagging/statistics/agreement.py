"""How far taggers agree. Only products with two votes or more count; undefined is None."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .alpha import alpha_with_interval
from .votes import NONE, Grouped, Ints, Votes, locate, runs, spread, total

EXAMPLES = 12


@dataclass(frozen=True)
class Agreement:
    products: int
    votes: int
    agreement: float | None = None
    alpha: float | None = None
    alpha_low: float | None = None
    alpha_high: float | None = None
    fleiss_kappa: float | None = None


class ValueAgreement(NamedTuple):
    votes: int
    agreement: float  # When one tagger names the value, how often another does too.


class TaggerAgreement(NamedTuple):
    agreeing: int
    pairs: int


class PairAgreement(NamedTuple):
    shared: int
    agreement: float
    kappa: float | None


class Confusion(NamedTuple):
    first: int
    second: int
    products: int
    examples: list[int]


def measure(votes: Votes) -> Agreement:
    overlap = votes.overlap
    products, count = len(overlap.ids), len(overlap.rows)
    if not products:
        return Agreement(0, 0)
    sizes = overlap.sizes[overlap.rows]
    agreement = float(
        (total(overlap.rows, overlap.seconded, products) / pair_counts(overlap)).mean()
    )
    alpha = alpha_with_interval(overlap)
    if alpha is None:
        return Agreement(products, count, agreement)
    # Each product has the same say in the shares, however many votes it has.
    shares = np.bincount(overlap.votes.labels, 1 / sizes) / products
    chance = float(shares @ shares)
    return Agreement(products, count, agreement, *alpha, (agreement - chance) / (1 - chance))


def pair_counts(overlap: Grouped) -> Ints:
    return overlap.sizes * (overlap.sizes - 1)


def by_value(votes: Votes) -> dict[int, ValueAgreement]:
    """Positive agreement for each value that was named, with 0 for "none of these"."""
    overlap = votes.overlap
    vote, value = with_none(overlap.votes).named()
    values, place = np.unique(value, return_inverse=True)
    width = max(len(values), 1)
    keys, naming = np.unique(overlap.rows[vote] * width + place, return_counts=True)
    named, agreeing, pairs = (
        total(keys % width, naming * others, len(values)).tolist()
        for others in (1, naming - 1, overlap.sizes[keys // width] - 1)
    )
    return {
        value: ValueAgreement(int(named[k]), agreeing[k] / pairs[k])
        for k, value in enumerate(values.tolist())
    }


def with_none(votes: Votes) -> Votes:
    sets = [answer or (NONE,) for answer in votes.sets]
    return Votes(votes.products, votes.taggers, votes.labels, sets, votes.several)


def by_tagger(votes: Votes) -> dict[int, TaggerAgreement]:
    """Counts, which add up over attributes. Two votes agree when their whole answers do."""
    overlap = votes.overlap
    taggers, place = np.unique(overlap.votes.taggers, return_inverse=True)
    agreeing = total(place, overlap.seconded, len(taggers))
    pairs = total(place, overlap.sizes[overlap.rows] - 1, len(taggers))
    return {
        tagger: TaggerAgreement(int(agreeing[k]), int(pairs[k]))
        for k, tagger in enumerate(taggers.tolist())
    }


def pairwise(attributes: Iterable[Votes]) -> dict[tuple[int, int], PairAgreement]:
    """Cohen's kappa for each two taggers who met, the lower id first.

    Chance agreement is reckoned within each attribute. In one pooled table, merely knowing which
    question was asked would pass for agreement.
    """
    overlaps = [votes.overlap for votes in attributes if len(votes.overlap.ids)]
    if not overlaps:
        return {}
    taggers = np.unique(np.concatenate([np.unique(each.votes.taggers) for each in overlaps]))
    keys, *columns = np.hstack([meetings(overlap, taggers) for overlap in overlaps])
    pairs, place = np.unique(keys.astype(np.int64), return_inverse=True)
    shared, agreeing, chance = (total(place, column, len(pairs)).tolist() for column in columns)
    firsts, seconds = (taggers[side].tolist() for side in np.divmod(pairs, len(taggers)))
    return {
        (first, second): PairAgreement(
            int(count), same / count, (same - luck) / (count - luck) if luck < count else None
        )
        for first, second, count, same, luck in zip(
            firsts, seconds, shared, agreeing, chance, strict=True
        )
    }


def meetings(overlap: Grouped, taggers: Ints) -> np.ndarray:
    """Four rows: the pair of taggers, their shared answers, those alike, those alike by chance."""
    first, second = overlap.pairs
    tagger, labels = locate(taggers, overlap.votes.taggers), overlap.votes.labels
    pairs, pair, shared = np.unique(
        tagger[first] * len(taggers) + tagger[second], return_inverse=True, return_counts=True
    )
    width = len(overlap.votes.sets)
    ours, our_counts = np.unique(pair * width + labels[first], return_counts=True)
    theirs, their_counts = np.unique(pair * width + labels[second], return_counts=True)
    both = our_counts * np.append(their_counts, 0)[locate(theirs, ours)]
    alike = total(pair, labels[first] == labels[second], len(pairs))
    return np.array([pairs, shared, alike, total(ours // width, both, len(pairs)) / shared])


def confusions(votes: Votes, top: int = 10) -> list[Confusion]:
    """The pairs of values set against each other on most products, the lower id first."""
    overlap = votes.overlap
    first, second = overlap.pairs
    differ = overlap.votes.labels[first] != overlap.votes.labels[second]
    first, second = first[differ], second[differ]
    if not len(first):
        return []
    one, other = overlap.votes.take(first).named(), overlap.votes.take(second).named()
    values = np.unique(np.concatenate([[NONE], one[1], other[1]]))
    width, products = len(values), len(overlap.ids)
    ours, theirs = (pair * width + locate(values, value) for pair, value in (one, other))
    ours, theirs = (
        unmatched(ours, theirs, len(first), width),
        unmatched(theirs, ours, len(first), width),
    )
    starts, lengths = runs(theirs // width)
    pair = ours // width
    our, their = spread(starts[pair], lengths[pair])
    left, right = ours[our] % width, theirs[their] % width
    mixed = np.minimum(left, right) * width + np.maximum(left, right)
    cases = np.sort(mixed * products + overlap.rows[first[pair[our]]])
    cases = cases[runs(cases)[0]]
    starts, lengths = runs(cases // products)
    found = []
    for k in np.argsort(-lengths, kind="stable")[:top]:
        shown = cases[starts[k] : starts[k] + min(lengths[k], EXAMPLES)]
        low, high = divmod(shown[0] // products, width)
        examples = overlap.ids[shown % products].tolist()
        found.append(Confusion(int(values[low]), int(values[high]), int(lengths[k]), examples))
    return found


def unmatched(ours: Ints, theirs: Ints, pairs: int, width: int) -> Ints:
    """For each pair of votes, the values that only our side gave, or else "none of these"."""
    only = ours[locate(np.sort(theirs), ours) == len(theirs)]
    without = np.flatnonzero(np.bincount(only // width, minlength=pairs) == 0)
    return np.sort(np.concatenate([only, without * width]))
