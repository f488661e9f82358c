"""Dawid–Skene with layered priors, for an attribute that takes one value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from .candidates import COMMON, Candidates, Verdicts, candidates, checked, commonest
from .storing import keyed, unkeyed
from .votes import NONE, Answer, Bools, Floats, Grouped, Ints, Votes, locate, runs, total

LAPSE = 0.10  # Before any evidence: how often a tagger guesses.
MIX_UP = 0.03  # And how often one who is paying attention still errs.

# A prior's weight is the number of votes that it takes to count as much as the prior does.
LAPSE_WEIGHT = 6.0  # The team's lapse rate, towards LAPSE.
SKILL_WEIGHT = 2.0  # A tagger's lapse rate, towards the team's.
MIX_UP_WEIGHT = 30.0  # What the team takes a value for, towards MIX_UP.
GUESS_WEIGHT = 100.0  # The team's guesses, towards prevalence.
BIAS_WEIGHT = 50.0  # A tagger's guesses, towards the team's.
HABIT_WEIGHT = 8.0  # A row of a tagger's confusion matrix, towards all of the above.
PREVALENCE_WEIGHT = 2.0  # Each value, seen or not.
EVEN_WEIGHT = 60.0  # Shared by the values seen. Without it, taggers' bias passes for prevalence.

# Run to the end, the fit drifts where products have two or three votes: sooner with many values.
ROUNDS, ROUNDS_WITH_MANY = 24, 12
STORED_MIX_UPS = 2000


@dataclass(frozen=True, eq=False)
class OneValue:
    """Expected counts. Each axis ends with an extra place, for any id that was not seen.

    A tagger either pays attention, and errs as the team does, or lapses and guesses. That is the
    prior for the tagger's own confusion matrix, which takes over as their votes mount up.
    """

    taggers: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    values: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    prevalence: Floats = field(default_factory=lambda: np.zeros(1))  # value
    guesses: Floats = field(default_factory=lambda: np.zeros(1))  # value
    record: Floats = field(default_factory=lambda: np.zeros((1, 2)))  # tagger, (lapses, votes)
    team: Floats = field(default_factory=lambda: np.zeros((1, 1)))  # true, given
    scattered: Floats | float = 0.0  # true: the team's errors too rare to store one by one
    # With many values these would be large and nearly empty, and are not kept.
    biases: Floats | None = None  # tagger, guessed
    habits: Floats | None = None  # tagger, true, given

    @cached_property
    def weights(self) -> Floats:
        even = np.full(len(self.values), EVEN_WEIGHT / max(len(self.values), 1))
        return self.prevalence + PREVALENCE_WEIGHT + np.append(even, 0)

    @cached_property
    def common(self) -> Ints:
        return commonest(self.values, self.prevalence[:-1])

    @cached_property
    def lapse(self) -> Floats:
        lapses, votes = self.record.T
        usual = (lapses.sum() + LAPSE_WEIGHT * LAPSE) / (votes.sum() + LAPSE_WEIGHT)
        return (lapses + SKILL_WEIGHT * usual) / (votes + SKILL_WEIGHT)

    @cached_property
    def share(self) -> Floats:
        return self.weights / (self.weights.sum() + PREVALENCE_WEIGHT)

    @cached_property
    def guess(self) -> Floats:
        """By tagger and value, the chance that a guess falls there."""
        usual = (self.guesses + GUESS_WEIGHT * self.share) / (self.guesses.sum() + GUESS_WEIGHT)
        if self.biases is None:
            return np.broadcast_to(usual, (len(self.record), len(usual)))
        return (self.biases + BIAS_WEIGHT * usual) / (
            self.biases.sum(axis=1)[:, None] + BIAS_WEIGHT
        )

    @cached_property
    def attentive(self) -> tuple[Floats, Floats]:
        """By true value, the chance of each answer, and of the right one."""
        asked = self.team.sum(axis=1) + self.scattered + MIX_UP_WEIGHT
        unplaced = np.outer(
            self.scattered + np.full(len(asked), MIX_UP_WEIGHT * MIX_UP), self.share
        )
        table = (self.team + unplaced) / asked[:, None]
        return table, table.diagonal() + MIX_UP_WEIGHT * (1 - MIX_UP) / asked

    def routes(self, tagger: Ints, true: Ints, given: Ints, same: Bools) -> tuple[Floats, Floats]:
        """The chance of a vote by paying attention, and by guessing."""
        table, right = self.attentive
        lapse = self.lapse[tagger]
        careful = np.where(same, right[true], table[true, given])
        return (1 - lapse) * careful, lapse * self.guess[tagger, given]

    def personal(self, tagger: Ints, true: Ints, given: Ints, expected: Floats) -> Floats:
        if self.habits is None:
            return expected
        return (self.habits[tagger, true, given] + HABIT_WEIGHT * expected) / (
            self.habit_totals[tagger, true] + HABIT_WEIGHT
        )

    @cached_property
    def habit_totals(self) -> Floats:
        return np.zeros(0) if self.habits is None else self.habits.sum(axis=2)

    def posterior(self, options: Candidates, value: Ints, evidence: Floats) -> Floats:
        """`value` is each candidate's place in `values`, `evidence` a log-likelihood a meeting."""
        prior = self.weights[value]
        # The catch-all candidate holds whatever prevalence the product's others leave.
        listed = np.add.reduceat(np.where(value < len(self.values), prior, 0), options.starts)
        prior[options.starts] = self.weights.sum() + PREVALENCE_WEIGHT - listed
        score = np.log(prior) + total(options.candidate, evidence, len(value))
        chance = np.exp(score - np.maximum.reduceat(score, options.starts)[options.rows])
        return chance / np.add.reduceat(chance, options.starts)[options.rows]

    def decide(self, grouped: Grouped) -> Verdicts:
        said = single_values(grouped.votes)
        options = candidates(grouped, np.arange(len(said)), said, self.common, catch_all=True)
        value = locate(self.values, options.values)
        tagger = locate(self.taggers, grouped.votes.taggers)[options.vote]
        true, given = value[options.candidate], locate(self.values, said)[options.vote]
        careful, guessed = self.routes(tagger, true, given, options.named)
        likelihood = self.personal(tagger, true, given, careful + guessed)
        chance = self.posterior(options, value, np.log(likelihood))

        # Only a value that somebody gave can win, which also keeps a unanimous answer.
        rank = np.where(options.support > 0, chance.round(12), -1)
        best = np.flatnonzero(rank == np.maximum.reduceat(rank, options.starts)[options.rows])
        best = best[runs(options.rows[best])[0]]
        most = np.maximum.reduceat(options.support, options.starts)
        tied = total(options.rows, options.support == most[options.rows], len(most)) > 1
        winners = options.values[best].tolist()
        answers: list[Answer] = [() if won == NONE else (won,) for won in winners]
        return Verdicts(answers, chance[best], tied, options.support[best] < most)

    def as_json(self) -> dict[str, Any]:
        mix_ups = self.team.round(2)
        np.fill_diagonal(mix_ups, 0)
        if np.count_nonzero(mix_ups) > STORED_MIX_UPS:
            mix_ups[mix_ups <= np.sort(mix_ups, axis=None)[-STORED_MIX_UPS]] = 0
        right = self.team.diagonal()
        scattered = (self.team.sum(axis=1) - right - mix_ups.sum(axis=1)).clip(0) + self.scattered
        by_value = np.column_stack([self.prevalence, self.guesses, right, scattered])
        data = {
            "taggers": keyed(self.taggers, self.record),
            "values": keyed(self.values, by_value),
            "mix_ups": [
                [int(self.values[true]), int(self.values[given]), float(mix_ups[true, given])]
                for true, given in np.argwhere(mix_ups)
            ],
        }
        if self.biases is not None and self.habits is not None:
            data["biases"] = keyed(self.taggers, self.biases[:, :-1])
            data["habits"] = keyed(self.taggers, self.habits[:, :-1, :-1])
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "OneValue":
        taggers, record = unkeyed(data["taggers"], 2)
        values, by_value = unkeyed(data["values"], 4)
        prevalence, guesses, right, scattered = by_value.T
        team, size = np.diag(right), len(values)
        place = {value: position for position, value in enumerate(values.tolist())}
        for true, given, count in data["mix_ups"]:
            team[place[true], place[given]] = count
        biases = habits = None
        if "habits" in data:
            biases = np.pad(unkeyed(data["biases"], size)[1], ((0, 0), (0, 1)))
            habits = np.pad(unkeyed(data["habits"], size, size)[1], ((0, 0), (0, 1), (0, 1)))
        return cls(taggers, values, prevalence, guesses, record, team, scattered, biases, habits)


def single_values(votes: Votes) -> Ints:
    used, labels = np.unique(votes.labels, return_inverse=True)
    return np.array([single_value(votes.sets[label]) for label in used.tolist()], np.int64)[labels]


def single_value(answer: Answer) -> int:
    if len(answer) > 1:
        raise ValueError(f"An attribute that takes one value cannot have the answer {answer}.")
    return answer[0] if answer else NONE


def learn(votes: Votes, known: Mapping[int, Answer]) -> OneValue:
    grouped, answers = checked(votes, known)
    if not len(grouped.ids):
        return OneValue()
    said = single_values(grouped.votes)
    settled = np.array(list(answers), dtype=np.int64)
    truth = np.array([single_value(answer) for answer in answers.values()], dtype=np.int64)
    taggers, voter = np.unique(grouped.votes.taggers, return_inverse=True)
    values = np.union1d(said, truth)
    label, width, height = locate(values, said), len(values) + 1, len(taggers) + 1
    common = commonest(values, np.bincount(label, minlength=len(values)))
    options = candidates(
        grouped, np.arange(len(said)), said, common, catch_all=True, also=(settled, truth)
    )
    value = locate(values, options.values)
    pinned = np.flatnonzero(np.isin(options.rows, settled))
    is_true = options.values[pinned] == truth[locate(settled, options.rows[pinned])]

    # Likelihoods are worked out once for each tagger, true value and given value.
    keys = (voter[options.vote] * width + value[options.candidate]) * width + label[options.vote]
    keys, cell = np.unique(keys, return_inverse=True)
    tagger, true, given = keys // width**2, keys // width % width, keys % width
    listed, few = true < len(values), len(values) <= COMMON

    chance = options.support / grouped.sizes[options.rows]
    guessing = np.where(true == given, LAPSE, 1 - LAPSE)
    for _ in range(ROUNDS if few else ROUNDS_WITH_MANY):
        chance[pinned] = is_true
        counts = total(cell, chance[options.candidate], len(keys))
        lapses = counts * guessing
        model = OneValue(
            taggers,
            values,
            prevalence=total(value, chance * (value < len(values)), width),
            guesses=total(given, lapses, width),
            record=np.column_stack([total(tagger, lapses, height), total(tagger, counts, height)]),
            team=table(true * width + given, (counts - lapses) * listed, width, width),
            biases=table(tagger * width + given, lapses, height, width) if few else None,
            habits=table(keys, counts * listed, height, width, width) if few else None,
        )
        careful, guessed = model.routes(tagger, true, given, true == given)
        guessing = guessed / (careful + guessed)
        likelihood = model.personal(tagger, true, given, careful + guessed)
        chance = model.posterior(options, value, np.log(likelihood)[cell])
    return model


def table(cells: Ints, counts: Floats, *shape: int) -> Floats:
    return total(cells, counts, prod(shape)).reshape(shape)
