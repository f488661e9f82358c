"""Analyses an experiment that was run elsewhere, from a file of history and a file of its arms."""

import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from math import nan
from typing import Any, NamedTuple

import numpy as np

from recommender.engine import surrogates, trials
from stylespace.core.errors import Refused
from stylespace.core.names import name_key
from stylespace.core.plurals import count_of
from stylespace.core.tables import numbers
from stylespace.core.tables.reading import open_table
from stylespace.core.tables.table import BadCell, Layout, Row, Spelling, Table

ARM = "arm"
HEADER = ("arm", "estimate", "effect", "standard_error")
MOST_ARMS, MOST_COLUMNS, LISTED = 50, 100, 5
ROWS_A_COLUMN = 10
_FLAGS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
# Most cells are written by programs, and can skip the slow parser. 1.234 could be a thousand.
_PLAIN = re.compile(r"-?(?![1-9][0-9]{0,2}\.[0-9]{3}$)[0-9]{1,15}(?:\.[0-9]+)?(?:[eE]-[0-9]+)?")


class File(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True)
class Question:
    outcome: str
    metrics: Sequence[str]
    controls: Sequence[str]
    control_arm: str
    skip_invalid: bool
    spelling: Spelling

    @property
    def predictors(self) -> list[str]:
        return [*self.metrics, *self.controls]


def column_names(text: str) -> list[str]:
    return [name for part in text.split(",") if (name := part.strip())]


def analyse(history: File, experiment: File, question: Question) -> trials.Figures:
    _check(question)
    notes: list[str] = []
    with _blaming(history):
        past, _ = _read(history, question, notes, armed=False)
        outcome = past.pop(question.outcome)
        index = surrogates.learn(past, outcome)
    with _blaming(experiment):
        columns, labels = _read(experiment, question, notes, armed=True)
        names, arms = _number_arms(labels, question.control_arm)
    if index.rows < ROWS_A_COLUMN * len(past):
        notes.append(f"With only {index.rows} rows of history, the intervals may be too narrow.")
    outcome = columns[question.outcome]
    if 0 < (unknown := int(np.isnan(outcome).sum())) < len(outcome):
        notes.append(
            f"{experiment.name}: “{question.outcome}” is missing in {unknown:,} of "
            f"{len(outcome):,} rows. The observed effect rests on the others, and may be biased."
        )
    return {
        **trials.split(names, arms),
        "metrics": trials.short_term(names, arms, {m: columns[m] for m in question.metrics}),
        **trials.long_term(names, arms, index, columns, outcome),
        "outcome": question.outcome,
        "notes": notes,
    }


def rows(report: trials.Figures) -> Iterator[tuple[Any, ...]]:
    for effect in report["effects"]:
        observed = effect["test"] and effect["test"]["observed"]
        for name, own in (("surrogate", effect["expected"]), ("observed", observed)):
            if own:
                yield effect["arm"], name, own["value"], own["standard_error"]


def _check(question: Question) -> None:
    if not question.metrics:
        raise Refused("Name at least one short-term metric.")
    if len(question.predictors) > MOST_COLUMNS:
        raise Refused(f"Name at most {MOST_COLUMNS} metrics and controls.")
    named = [ARM, question.outcome, *question.predictors]
    keys = [name_key(name) for name in named]
    for at, name in enumerate(named):
        if keys[at] in keys[:at]:
            raise Refused(
                f"“{name}” is named twice. A column is the arm, the outcome, a metric or a control."
            )


@contextmanager
def _blaming(file: File) -> Iterator[None]:
    try:
        yield
    except (Refused, surrogates.Unfit) as error:
        raise Refused(f"{file.name}: {error}") from None


def _read(
    file: File, question: Question, notes: list[str], armed: bool
) -> tuple[dict[str, np.ndarray], list[str]]:
    """The number columns and the arms' names. Only an experiment may lack the outcome."""
    fields = [*question.predictors, question.outcome]
    required = [ARM, *question.predictors] if armed else fields
    headings = {field: field.replace("|", " ") for field in (*required, *fields)}
    table = open_table(file.data, [Layout("", headings, required, lambda _: ())], question.spelling)
    cells, labels, needed = array("d"), [], set(required)
    mark = cache(lambda field: _decimal_mark(table, field, fields))

    def number(row: Row, field: str) -> float:
        text = row.raw(field)
        if _PLAIN.fullmatch(text):
            return float(text)
        if text.casefold() in _FLAGS:
            return _FLAGS[text.casefold()]
        try:
            found = numbers.parse_number(text, lambda: mark(field))
        except ValueError as error:
            raise BadCell(field, str(error)) from None
        if found is None and field in needed:
            raise BadCell(field, "The number is missing.")
        if found and abs(found) >= 10**30:
            raise BadCell(field, f"“{text}” is too large.")
        return nan if found is None else float(found)

    def read(row: Row) -> None:
        own = [number(row, field) for field in fields]
        labels.append(row.name(ARM, required=armed))
        cells.extend(own)

    table.read_each(read)
    report = table.report
    bad = count_of(report.bad, "bad row")
    if report.bad and not question.skip_invalid:
        raise Refused(
            " ".join(map(str, report.problems[:LISTED]))
            + f" Mend the {bad}, or leave bad rows out (--skip-invalid)."
        )
    if report.bad:
        table.note(f"Left out {bad}, such as {report.problems[0]}")
    notes += [f"{file.name}: {note}" for note in report.notes]
    return dict(zip(fields, np.reshape(cells, (-1, len(fields))).T, strict=True)), labels


def _decimal_mark(table: Table, field: str, fields: Sequence[str]) -> str:
    """A column of the likes of 1.234 goes by the others. Measurements often have three decimals."""
    if (own := table.decimal_mark(field)) in (".", ","):
        return own
    proved = {table.decimal_mark(other) for other in fields} & {".", ","}
    if len(proved) == 1:
        return proved.pop()
    if not own and not proved and all("," not in row.raw(field) for row in table.rows()):
        table.note(f"The point in “{table.heading(field)}” is read as a decimal point.")
        return "."
    return own


def _number_arms(labels: list[str], control: str) -> tuple[list[str], np.ndarray]:
    """Names match whatever their case. The control comes first, and the others by name."""
    if not labels:
        raise Refused("It has no rows.")
    keys = {label: name_key(label) for label in dict.fromkeys(labels)}
    spelt = {key: label for label, key in reversed(keys.items())}
    if len(spelt) > MOST_ARMS:
        raise Refused(f"The column “{ARM}” names {len(spelt):,} arms. The most is {MOST_ARMS}.")
    if name_key(control) not in spelt:
        known = ", ".join(sorted(spelt.values()))
        raise Refused(f"No row is in the control arm “{control}”. The arms are: {known}.")
    if len(spelt) == 1:
        raise Refused(f"Every row is in the arm “{control}”, so there is nothing to compare.")
    order = sorted(spelt, key=lambda key: (key != name_key(control), key))
    arms = np.array([order.index(keys[label]) for label in labels])
    for key, size in zip(order, np.bincount(arms), strict=True):
        if size < trials.FEWEST:
            raise Refused(f"The arm “{spelt[key]}” has too few rows: only one. Is it misspelt?")
    return [spelt[key] for key in order], arms
