"""Krippendorff's alpha and its 95% interval."""

from math import sqrt

import numpy as np

from .votes import Floats, Grouped, Votes, total

Z = 1.959964
BLOCK = 32
ENOUGH = 30  # Disagreements expected by chance, from which the variance is taken as it stands.


def alpha_with_interval(overlap: Grouped) -> tuple[float, float, float] | None:
    """None where every vote is the same, since chance would then agree just as well."""
    if len(overlap.ids) == 0 or np.ptp(overlap.votes.labels) == 0:
        return None
    within, overall = set_distances(overlap) if overlap.votes.several else mismatches(overlap)
    sizes, count, products = overlap.sizes, len(overlap.rows), len(overlap.ids)
    within = within / (sizes - 1)
    observed = float(within.sum()) / count
    expected = float(overall.sum()) / (count * (count - 1))
    ratio = observed / expected

    # Products are the independent units. Their pull on the ratio gives its variance, and that the
    # size of a binomial sample as precise, for Wilson's interval, which never has zero width.
    pull = within - observed * sizes - 2 * ratio * (overall / (count - 1) - expected * sizes)
    variance = float(pull.var(ddof=1)) * products / count**2 if products > 1 else 0.0
    trials = float(products)
    if variance > 1e-18 and 0 < observed < 1:
        trials = observed * (1 - observed) / variance
        # Seeing few disagreements, or few votes for a rare value, understates the variance.
        trials = min(trials, max(count - products, trials * min(1, products * expected / ENOUGH)))
    low, high = wilson(observed, trials)
    alpha = 1 - ratio
    return alpha, min(alpha, max(-1.0, 1 - high / expected)), max(alpha, 1 - low / expected)


def wilson(share: float, trials: float) -> tuple[float, float]:
    centre = share + Z**2 / (2 * trials)
    reach = Z * sqrt(max(share * (1 - share), 0) / trials + Z**2 / (4 * trials**2))
    scale = 1 + Z**2 / trials
    return max(0.0, (centre - reach) / scale), (centre + reach) / scale


def mismatches(overlap: Grouped) -> tuple[Floats, Floats]:
    """By product, the summed distance of its votes to each other, and to all votes."""
    labels, rows, products = overlap.votes.labels, overlap.rows, len(overlap.ids)
    within = total(rows, overlap.sizes[rows] - 1 - overlap.seconded, products)
    return within, total(rows, len(labels) - np.bincount(labels)[labels], products)


def set_distances(overlap: Grouped) -> tuple[Floats, Floats]:
    """The same with Jaccard's distance, worked out once for each two distinct sets."""
    used, labels, counts = np.unique(overlap.votes.labels, return_inverse=True, return_counts=True)
    which, value = Votes(used, used, used, overlap.votes.sets).named()
    values, column = np.unique(value, return_inverse=True)
    member = np.zeros((len(used), len(values) + 1), dtype=np.float32)
    member[which, column] = 1
    # "None of these" gets a value of its own, so that it matches itself and nothing else.
    member[:, -1] = ~member.any(axis=1)
    lengths = member.sum(axis=1, dtype=np.float64)

    first, second = overlap.pairs
    differ = labels[first] != labels[second]
    first, second = first[differ], second[differ]
    one, other = np.sort([labels[first], labels[second]], axis=0)
    order = np.argsort(one)
    rows, one, other = overlap.rows[first[order]], one[order], other[order]
    apart, to_all = np.zeros(len(rows)), np.full(len(used), float(len(labels)))
    # The table is symmetric, so each block of sets meets only itself and those after it.
    for start in range(0, len(used), BLOCK):
        end = start + BLOCK
        shared = member[start:end] @ member[start:].T
        alike = lengths[start:end, None] + lengths[start:]
        alike -= shared
        np.divide(shared, alike, out=alike)
        to_all[start:end] -= alike @ counts[start:]
        to_all[end:] -= counts[start:end] @ alike[:, BLOCK:]
        here = slice(*np.searchsorted(one, [start, end]))
        apart[here] = 1 - alike[one[here] - start, other[here] - start]
    products = len(overlap.ids)
    return 2 * total(rows, apart, products), total(overlap.rows, to_all[labels], products)
