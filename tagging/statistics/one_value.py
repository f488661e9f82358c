"""Dawid–Skene with layered priors, for an attribute that takes one value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .candidates import COMMON, Candidates, Verdicts, candidates, commonest, informative
from .storing import keyed, unkeyed
from .votes import NONE, Answer, Bools, Floats, Grouped, Ints, Votes, locate, runs, total

# A prior's weight is the number of votes that it takes to count as much as the prior does.
LAPSE = 0.12  # Before any evidence: how often a tagger picks at random, by prevalence.
LAPSE_WEIGHT = 6.0  # The team's lapse rate, towards LAPSE.
VALUE_WEIGHT = 60.0  # One value's error rate, towards the team's.
MIX_UP_WEIGHT = 30.0  # What a value is mistaken for, towards prevalence.
SKILL_WEIGHT = 5.0  # A tagger's error rate, towards the team's.
HABIT_WEIGHT = 32.0  # A row of a tagger's confusion matrix, towards all of the above.
PREVALENCE_WEIGHT = 2.0

ROUNDS = 20
SETTLED = 2e-4
STORED_MIX_UPS = 2000


@dataclass(frozen=True, eq=False)
class OneValue:
    """Expected counts. Each axis ends with an extra place, for any id that was not seen."""

    taggers: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    values: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    prevalence: Floats = field(default_factory=lambda: np.zeros(1))  # value
    record: Floats = field(default_factory=lambda: np.zeros((1, 2)))  # tagger, (wrong, right)
    team: Floats = field(default_factory=lambda: np.zeros((1, 1)))  # true, given
    habits: Floats | None = None  # tagger, true, given; kept only while values are few
    scattered: Floats | float = 0.0  # By true value, the errors too rare to store one by one.

    @cached_property
    def weights(self) -> Floats:
        return self.prevalence + PREVALENCE_WEIGHT

    @cached_property
    def common(self) -> Ints:
        return commonest(self.values, self.prevalence[:-1])

    @cached_property
    def rates(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each value's share, errors and odds of error, and each tagger's factor on those odds."""
        share = self.weights / (self.weights.sum() + PREVALENCE_WEIGHT)
        asked = self.team.sum(axis=1) + self.scattered
        errors = asked - self.team.diagonal()
        wrong, right = self.record.T
        exposed = asked @ (1 - share) + wrong.sum() - errors.sum()
        lapse = min((wrong.sum() + LAPSE_WEIGHT * LAPSE) / (exposed + LAPSE_WEIGHT), 0.95)
        miss = (errors + VALUE_WEIGHT * lapse * (1 - share)) / (asked + VALUE_WEIGHT)
        usual = (wrong.sum() + LAPSE) / (self.record.sum() + 1)
        own = (wrong + SKILL_WEIGHT * usual) / (right + SKILL_WEIGHT * (1 - usual))
        return share, errors, miss / (1 - miss), own * (1 - usual) / usual

    def expected(self, tagger: Ints, true: Ints, given: Ints, same: Bools) -> Floats:
        """The chance of a vote from the team's confusions and the tagger's skill alone."""
        share, errors, odds, factor = self.rates
        odds = odds[true] * factor[tagger]
        by_chance = share[given] / (1 - share[true])
        unplaced = self.scattered + np.full(len(share), MIX_UP_WEIGHT)
        mix_up = (self.team[true, given] + unplaced[true] * by_chance) / (
            errors[true] + MIX_UP_WEIGHT
        )
        return np.where(same, 1, odds * mix_up) / (1 + odds)

    def posterior(self, options: Candidates, value: Ints, likelihood: Floats) -> Floats:
        """`value` is each candidate's place in `values`."""
        prior = self.weights[value]
        # The catch-all candidate holds whatever prevalence the product's others leave.
        listed = np.add.reduceat(np.where(value < len(self.values), prior, 0), options.starts)
        prior[options.starts] = self.weights.sum() + PREVALENCE_WEIGHT - listed
        score = np.log(prior) + total(options.candidate, np.log(likelihood), len(value))
        chance = np.exp(score - np.maximum.reduceat(score, options.starts)[options.rows])
        return chance / np.add.reduceat(chance, options.starts)[options.rows]

    def decide(self, grouped: Grouped) -> Verdicts:
        said = single_values(grouped.votes)
        options = candidates(grouped, np.arange(len(said)), said, self.common, catch_all=True)
        value = locate(self.values, options.values)
        tagger = locate(self.taggers, grouped.votes.taggers)[options.vote]
        true, given = value[options.candidate], locate(self.values, said)[options.vote]
        likelihood = self.expected(tagger, true, given, options.named)
        if self.habits is not None:
            likelihood = (self.habits[tagger, true, given] + HABIT_WEIGHT * likelihood) / (
                self.habit_totals[tagger, true] + HABIT_WEIGHT
            )
        chance = self.posterior(options, value, likelihood)

        # Only a value that somebody gave can win, which also keeps a unanimous answer.
        rank = np.where(options.support > 0, chance.round(12), -1)
        best = np.flatnonzero(rank == np.maximum.reduceat(rank, options.starts)[options.rows])
        best = best[runs(options.rows[best])[0]]
        most = np.maximum.reduceat(options.support, options.starts)
        tied = total(options.rows, options.support == most[options.rows], len(most)) > 1
        answers = [() if won == NONE else (won,) for won in options.values[best].tolist()]
        return Verdicts(answers, chance[best], tied, options.support[best] < most)

    @cached_property
    def habit_totals(self) -> Floats:
        return np.zeros(0) if self.habits is None else self.habits.sum(axis=2)

    def as_json(self) -> dict[str, Any]:
        mix_ups = self.team.round(2)
        np.fill_diagonal(mix_ups, 0)
        if np.count_nonzero(mix_ups) > STORED_MIX_UPS:
            mix_ups[mix_ups <= np.sort(mix_ups, axis=None)[-STORED_MIX_UPS]] = 0
        true, given = mix_ups.nonzero()
        right = self.team.diagonal()
        other = (self.team.sum(axis=1) - right - mix_ups.sum(axis=1)).clip(0)
        by_value = np.column_stack([self.prevalence, right, other + self.scattered])
        return {
            "taggers": keyed(self.taggers, self.record),
            "values": keyed(self.values, by_value),
            "mix_ups": [
                [int(self.values[k]), int(self.values[j]), float(mix_ups[k, j])]
                for k, j in zip(true, given, strict=True)
            ],
            "habits": {} if self.habits is None else keyed(self.taggers, self.habits[:, :-1, :-1]),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "OneValue":
        taggers, record = unkeyed(data["taggers"], 2)
        values, by_value = unkeyed(data["values"], 3)
        prevalence, right, other = by_value.T
        team = np.diag(right)
        place = {value: position for position, value in enumerate(values.tolist())}
        for true, given, count in data["mix_ups"]:
            team[place[true], place[given]] = count
        habits = None
        if data["habits"]:
            _, habits = unkeyed(data["habits"], len(values), len(values))
            habits = np.pad(habits, ((0, 0), (0, 1), (0, 1)))
        return cls(taggers, values, prevalence, record, team, habits, other)


def single_values(votes: Votes) -> Ints:
    used, labels = np.unique(votes.labels, return_inverse=True)
    return np.array([single_value(votes.sets[label]) for label in used.tolist()], np.int64)[labels]


def single_value(answer: Answer) -> int:
    if len(answer) > 1:
        raise ValueError(f"An attribute that takes one value cannot have the answer {answer}.")
    return answer[0] if answer else NONE


def learn(votes: Votes, known: Mapping[int, Answer]) -> OneValue:
    grouped, copies, answers = informative(votes, known)
    said = single_values(grouped.votes)
    settled = np.array(list(answers), dtype=np.int64)
    truth = np.array([single_value(answer) for answer in answers.values()], dtype=np.int64)
    taggers, voter = np.unique(grouped.votes.taggers, return_inverse=True)
    values = np.union1d(said, truth)
    label, width = locate(values, said), len(values) + 1
    common = commonest(values, total(label, copies[grouped.rows], len(values)))
    options = candidates(
        grouped, np.arange(len(said)), said, common, catch_all=True, also=(settled, truth)
    )
    value = locate(values, options.values)
    pinned = np.flatnonzero(np.isin(options.rows, settled))
    is_true = options.values[pinned] == truth[locate(settled, options.rows[pinned])]
    # A lone vote agrees with itself, so it speaks of prevalence and not of its tagger.
    checked = grouped.sizes > 1
    checked[settled] = True
    telling = checked[grouped.rows[options.vote]]

    # Likelihoods are worked out once for each tagger, true value and given value.
    keys = (voter[options.vote] * width + value[options.candidate]) * width + label[options.vote]
    keys, cell = np.unique(keys, return_inverse=True)
    tagger, true, given = keys // width**2, keys // width % width, keys % width
    same, listed = true == given, true < len(values)
    weight = copies[options.rows] * (value < len(values))

    chance = options.support / grouped.sizes[options.rows]
    chance[pinned] = is_true
    for _ in range(ROUNDS):
        own = chance[options.candidate] * telling
        counts = total(cell, own, len(keys))
        record = total(tagger * 2 + same, counts, 2 * len(taggers) + 2).reshape(-1, 2)
        counts *= listed
        team = total(true * width + given, counts, width**2).reshape(width, width)
        habits = None
        if len(values) <= COMMON:
            habits = total(keys, counts, len(record) * width**2).reshape(-1, width, width)
        model = OneValue(
            taggers, values, total(value, chance * weight, width), record, team, habits
        )
        likelihood = model.expected(tagger, true, given, same)
        if habits is None:
            likelihood = likelihood[cell]
        else:
            # Leaving a vote out of its own evidence stops thin data from confirming itself.
            own *= listed[cell] * LOO
            likelihood = ((counts + HABIT_WEIGHT * likelihood)[cell] - own) / (
                (model.habit_totals[tagger, true] + HABIT_WEIGHT)[cell] - own
            )
        before, chance = chance, model.posterior(options, value, likelihood)
        chance[pinned] = is_true
        if np.abs(chance - before).sum() < SETTLED * len(grouped.ids):
            break
    return model


LOO = 0.0
