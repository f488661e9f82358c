"""Weighted yes-or-no decisions for each value of an attribute that takes several."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from .candidates import Candidates, Verdicts, candidates, checked, commonest
from .storing import keyed, unkeyed
from .votes import Answer, Floats, Grouped, Ints, Votes, locate, total

SLIP = 0.08  # Before any evidence: how often a tagger ticks a value at random, by prevalence.
TEAM_WEIGHT = 6.0
VALUE_WEIGHT = 20.0
SKILL_WEIGHT = 5.0
ROUNDS = 12


@dataclass(frozen=True, eq=False)
class SeveralValues:
    """Slips, and the chances to slip. The last row is for any id that was not seen.

    A slip is a true value left out or a false one added. Chances are scaled by prevalence, so that
    the many values that obviously do not apply make nobody look careful.
    """

    taggers: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    values: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    # (left out, chances, added, chances), and for values also (products with it, products)
    by_tagger: Floats = field(default_factory=lambda: np.zeros((1, 4)))
    by_value: Floats = field(default_factory=lambda: np.zeros((1, 6)))

    @cached_property
    def share(self) -> Floats:
        return (self.by_value[:, 4] + 1) / (self.by_value[:, 5].max() + 3)

    @cached_property
    def common(self) -> Ints:
        return commonest(self.values, self.share[:-1])

    @cached_property
    def rates(self) -> tuple[Floats, Floats]:
        """By value, the chances of leaving out and of adding; by tagger, the factors on them."""
        slips, chances = self.by_tagger[:, 0::2], self.by_tagger[:, 1::2]
        team = (slips.sum(axis=0) + TEAM_WEIGHT * SLIP) / (chances.sum(axis=0) + TEAM_WEIGHT)
        factor = (slips / team + SKILL_WEIGHT) / (chances + SKILL_WEIGHT)
        rate = (self.by_value[:, 0:4:2] + VALUE_WEIGHT * team) / (
            self.by_value[:, 1:4:2] + VALUE_WEIGHT
        )
        return rate * np.column_stack([1 - self.share, self.share]), factor

    def slips(self, tagger: Ints, value: Ints) -> tuple[Floats, Floats]:
        rate, factor = self.rates
        # Below a half, a tick can count for nothing but never against its value.
        left_out, added = (np.minimum(rate[value, k] * factor[tagger, k], 0.49) for k in (0, 1))
        return left_out, added

    def posterior(self, options: Candidates, tagger: Ints, value: Ints) -> Floats:
        left_out, added = self.slips(tagger, value[options.candidate])
        ratio = np.where(options.named, (1 - left_out) / added, left_out / (1 - added))
        share = self.share[value]
        score = np.log(share / (1 - share)) + total(options.candidate, np.log(ratio), len(value))
        return 1 / (1 + np.exp(-score.clip(-50, 50)))

    def decide(self, grouped: Grouped) -> Verdicts:
        options = candidates(grouped, *grouped.votes.named(), self.common)
        tagger = locate(self.taggers, grouped.votes.taggers)[options.vote]
        chance = self.posterior(options, tagger, locate(self.values, options.values))
        asked, count = grouped.sizes[options.rows], len(grouped.ids)
        chosen = (options.support == asked) | ((options.support > 0) & (chance.round(12) >= 0.5))
        lead = 2 * options.support - asked
        confidence = np.ones(count) - (0 if len(self.values) else SLIP)
        np.minimum.at(confidence, options.rows, np.where(chosen, chance, 1 - chance))
        values = options.values[chosen].tolist()
        edges = np.searchsorted(options.rows[chosen], np.arange(count + 1)).tolist()
        return Verdicts(
            [tuple(values[start:end]) for start, end in pairwise(edges)],
            confidence,
            total(options.rows, lead == 0, count) > 0,
            total(options.rows, np.where(chosen, lead < 0, lead > 0), count) > 0,
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "taggers": keyed(self.taggers, self.by_tagger),
            "values": keyed(self.values, self.by_value),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "SeveralValues":
        taggers, by_tagger = unkeyed(data["taggers"], 4)
        values, by_value = unkeyed(data["values"], 6)
        return cls(taggers, values, by_tagger, by_value)


def learn(votes: Votes, known: Mapping[int, Answer]) -> SeveralValues:
    grouped, answers = checked(votes, known)
    if not len(grouped.ids):
        return SeveralValues()
    truth = [(row, value) for row, answer in answers.items() for value in answer]
    true_rows, true_values = np.array(truth, dtype=np.int64).reshape(-1, 2).T
    vote, said = grouped.votes.named()
    values = np.union1d(said, true_values)
    width = len(values) + 1
    taggers, voter = np.unique(grouped.votes.taggers, return_inverse=True)

    with_value = total(locate(values, said), 1 / grouped.sizes[grouped.rows[vote]], width)
    products = np.column_stack([with_value, np.full(width, len(grouped.ids))])
    model = SeveralValues(
        taggers, values, np.zeros((len(taggers) + 1, 4)), np.pad(products, ((0, 0), (4, 0)))
    )

    # The common values that nobody ticked show how often all of a product's taggers miss one.
    options = candidates(grouped, vote, said, model.common, also=(true_rows, true_values))
    value = locate(values, options.values)
    pinned = np.isin(options.rows, list(answers))
    is_true = np.isin(
        (options.rows * width + value)[pinned], true_rows * width + locate(values, true_values)
    )
    tagger, met, share = voter[options.vote], value[options.candidate], model.share
    tagger_votes = np.bincount(voter, minlength=len(taggers) + 1)
    for _ in range(ROUNDS):
        chance = model.posterior(options, tagger, value)
        chance[pinned] = is_true
        present = chance[options.candidate]
        columns = [
            present * ~options.named,
            present * (1 - share[met]),
            (1 - present) * options.named,
            -present * share[met],
        ]
        by_tagger = np.column_stack([total(tagger, c, len(taggers) + 1) for c in columns])
        by_value = np.column_stack([total(met, c, width) for c in columns])
        # Any value could have been added by any vote, except where it was true.
        by_tagger[:, 3] += tagger_votes * share[:-1].sum()
        by_value[:-1, 3] += len(voter) * share[:-1]
        model = SeveralValues(taggers, values, by_tagger, np.hstack([by_value, products]))
    return model
