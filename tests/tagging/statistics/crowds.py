"""Simulated taggers whose true answers are known."""

import numpy as np

from tagging.statistics.votes import Votes


def crowd(seed, each):
    """A varied one-value crowd: uneven skill and workload, spammers, biases, hard products."""
    rng = np.random.default_rng(seed)
    values = int(rng.choice([2, 2, 3, 4, 6, 8]))
    products = int(np.exp(rng.uniform(np.log(100), np.log(2000))))
    taggers = max(each, int(rng.choice([4, 6, 20, 60, 150])))
    prevalence = rng.dirichlet(np.full(values, rng.choice([1.5, 10])))
    truth = rng.choice(values, products, p=prevalence)

    care, likeness = rng.uniform(0.3, 0.9), rng.choice([2, 5, 15])
    skill = rng.beta(care * likeness, (1 - care) * likeness, taggers)
    skill[rng.random(taggers) < rng.choice([0, 0.1, 0.2])] = 0
    # A guess follows the team's pet answer, the tagger's, the team's mix-ups or the tagger's.
    kinds = [(1, 1), (taggers, 1), (1, values), (taggers, values)]
    guess = sum(
        part * rng.dirichlet(np.full(values, rng.choice([0.3, 1, 3])), kind)
        for part, kind in zip(rng.dirichlet(np.ones(4)), kinds, strict=True)
    )
    ease = rng.normal(0, rng.uniform(0, 1), (taggers, values)) + rng.normal(0, 0.4, values)
    hardness = rng.normal(0, rng.uniform(0, 0.8), products)

    workload = rng.normal(0, rng.uniform(0.3, 1.8), taggers)
    who = np.argsort(-workload - rng.gumbel(size=(products, taggers)))[:, :each].ravel()
    what = np.repeat(np.arange(products), each)
    knows = rng.random(len(who)) < skill[who] ** np.exp(hardness[what] - ease[who, truth[what]])
    guessed = (guess[who, truth[what]].cumsum(axis=1) < rng.random((len(who), 1))).sum(axis=1)
    # Some products look like what they are not, and mislead the careful too.
    misleading = (rng.random() * rng.random(products) ** 3)[what]
    decoy = rng.integers(values, size=products)
    seen = np.where(rng.random(len(who)) < misleading, decoy[what], truth[what])
    labels = np.where(knows, seen, guessed)
    sets = [(value + 1,) for value in range(values)]
    return Votes(what, who, labels, sets), [sets[value] for value in truth]


def shop(seed, accuracy, products=1000, values=6, overlap=0.1, each=2, several=False):
    """A tagger for each accuracy. A share of products gets `each` votes, the others one."""
    rng = np.random.default_rng(seed)
    prevalence = 1 / np.arange(2, values + 2)
    rows, truth = [], []
    for product in range(products):
        if several:
            true = rng.random(values) < prevalence
        else:
            true = np.arange(values) == rng.choice(values, p=prevalence / prevalence.sum())
        truth.append(ids(true))
        for tagger in rng.permutation(len(accuracy))[: each if rng.random() < overlap else 1]:
            given = true.copy()
            if rng.random() > accuracy[tagger]:
                if several:
                    given[rng.integers(values)] ^= True
                else:
                    given = np.roll(true, rng.integers(1, values))
            rows.append((product, tagger, ids(given)))
    return Votes.from_rows(rows, several), truth


def ids(ticked):
    return tuple((np.flatnonzero(ticked) + 1).tolist())


def share_right(answers, truth):
    return np.mean([answer == true for answer, true in zip(answers, truth, strict=True)])
