"""The values worth weighing for each product, each set against each of its votes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .votes import Answer, Bools, Floats, Grouped, Ints, Votes, locate, runs, spread

COMMON = 10  # This many of the commonest values are weighed even where nobody gave them.
CATCH_ALL = -1


@dataclass(frozen=True, eq=False)
class Candidates:
    """Sorted by product, then value, so that the cost does not grow with the number of values."""

    starts: Ints  # By product: its first candidate.
    rows: Ints  # By candidate: its product's position,
    values: Ints  # its value id,
    support: Ints  # and how many votes name it.
    candidate: Ints  # By meeting of a candidate and a vote: which candidate,
    vote: Ints  # which vote,
    named: Bools  # and whether the vote names it.


class Verdicts(NamedTuple):
    answers: list[Answer]
    confidence: Floats
    tied: Bools
    overturned: Bools


def commonest(values: Ints, counts: Floats | Ints) -> Ints:
    return values[np.argsort(-counts, kind="stable")[:COMMON]]


def candidates(
    grouped: Grouped,
    vote: Ints,
    value: Ints,
    common: Ints,
    catch_all: bool = False,
    also: tuple[Ints, Ints] | None = None,
) -> Candidates:
    """Each `vote` names its `value`; `also` holds more product positions and values to weigh."""
    everywhere = np.append(common, CATCH_ALL) if catch_all else common
    count = len(grouped.ids)
    rows = [grouped.rows[vote], np.repeat(np.arange(count), len(everywhere))]
    values = [value, np.tile(everywhere, count)]
    if also is not None:
        rows.append(also[0])
        values.append(also[1])
    ids, place = np.unique(np.concatenate(values), return_inverse=True)
    width = max(len(ids), 1)
    keys, found = np.unique(np.concatenate(rows) * width + place, return_inverse=True)
    row, found = keys // width, found[: len(vote)]
    sizes = grouped.sizes[row]
    candidate, voter = spread(grouped.starts[row], sizes)
    named = np.zeros(len(candidate), dtype=bool)
    named[(sizes.cumsum() - sizes - grouped.starts[row])[found] + vote] = True
    support = np.bincount(found, minlength=len(keys))
    return Candidates(runs(row)[0], row, ids[keys % width], support, candidate, voter, named)


def checked(votes: Votes, known: Mapping[int, Answer]) -> tuple[Grouped, dict[int, Answer]]:
    """The products with a second vote or a known answer, and those answers by position.

    A lone vote always agrees with itself. Nor do lone votes show bias: somebody who was handed
    all the rings answers "ring" all day.
    """
    grouped = votes.grouped
    is_known = locate(np.array(sorted(known), dtype=np.int64), grouped.ids) < len(known)
    kept = is_known | (grouped.sizes > 1)
    grouped = grouped.keep(kept)
    rows = np.flatnonzero(is_known[kept]).tolist()
    return grouped, {row: known[int(grouped.ids[row])] for row in rows}
