"""Learn how reliable each tagger is, and turn an attribute's votes into answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import one_value, several_values
from .one_value import OneValue
from .several_values import SeveralValues
from .votes import Answer, Bools, Floats, Ints, Votes

SURE = 0.55  # Below this confidence another vote is worth asking for.


@dataclass(frozen=True, eq=False)
class Reliability:
    """What the votes on one attribute taught. With no arguments, nothing yet."""

    one: OneValue = field(default_factory=OneValue)
    several: SeveralValues = field(default_factory=SeveralValues)

    def as_json(self) -> dict[str, Any]:
        models: dict[str, OneValue | SeveralValues] = {"one": self.one, "several": self.several}
        return {name: model.as_json() for name, model in models.items() if len(model.taggers)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any] | None) -> "Reliability":
        data = data or {}
        return cls(
            OneValue.from_json(data["one"]) if "one" in data else OneValue(),
            SeveralValues.from_json(data["several"]) if "several" in data else SeveralValues(),
        )


@dataclass(frozen=True, eq=False)
class Decisions:
    """One entry for each product, by ascending id."""

    products: Ints
    answers: list[Answer]
    confidence: Floats  # The chance that the answer is right; with several values, its weakest.
    counts: Ints  # Votes cast.
    disputed: Bools  # The plain count ties, or the weighting overturns it.
    doubtful: Bools  # Another vote is worth asking for.


def fit(votes: Votes, known: Mapping[int, Answer] | None = None) -> Reliability:
    """`known` holds gold and reviewed answers by product, which are taken as true."""
    if votes.several:
        learned = Reliability(several=several_values.learn(votes, known or {}))
    else:
        learned = Reliability(one=one_value.learn(votes, known or {}))
    # Storing rounds the counts, and a job must decide just as a request that reads them back.
    return Reliability.from_json(learned.as_json())


def decide(votes: Votes, reliability: Reliability, sure: float = SURE) -> Decisions:
    """A product's decision depends on its own votes and on `reliability` alone."""
    grouped = votes.grouped
    if not len(grouped.ids):
        nothing = np.zeros(0, dtype=bool)
        return Decisions(grouped.ids, [], np.zeros(0), grouped.sizes, nothing, nothing)
    model = reliability.several if votes.several else reliability.one
    answers, confidence, tied, overturned = model.decide(grouped)
    doubtful = tied | (confidence < sure)
    return Decisions(grouped.ids, answers, confidence, grouped.sizes, tied | overturned, doubtful)
