"""What checking a file found, as the preview and the command show it."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from django.utils.text import Truncator

from stylespace.core.names import name_key
from stylespace.core.plurals import count_of

KEPT = 1_000


def worded_change(field: str, *old_and_new: object) -> str:
    shown = ("nothing" if v in (None, "") else Truncator(str(v)).chars(40) for v in old_and_new)
    return f"{field}: {' → '.join(shown)}"


class Outcome(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"

    @classmethod
    def of(cls, new: bool, changed: bool) -> "Outcome":
        return cls.NEW if new else cls.CHANGED if changed else cls.UNCHANGED


class Problem(NamedTuple):
    row: int  # 0 where the file has no rows, and the cause names the place.
    column: str
    cause: str

    def __str__(self) -> str:
        column = f", column “{self.column}”" if self.column else ""
        return f"row {self.row}{column}: {self.cause}" if self.row else self.cause


@dataclass
class Report:
    layout: str = ""
    rows: int = 0
    row_noun: str = "row"
    used: list[tuple[str, str]] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    # Problems keep a row out and warnings do not. Both are counted in full and listed in part.
    bad: int = 0
    problems: list[Problem] = field(default_factory=list)
    warned: int = 0
    warnings: list[Problem] = field(default_factory=list)
    changes: list[tuple[str, str]] = field(default_factory=list)  # The first of them, in words.
    added: dict[str, list[str]] = field(default_factory=dict)  # New names, by what they name.
    losses: dict[str, int] = field(default_factory=dict)  # What is removed or cleared.

    @property
    def heading(self) -> str:
        return f"{self.layout}, {count_of(self.rows, self.row_noun)}"

    @property
    def summary(self) -> str:
        return f"{self.new} new, {self.changed} changed, {self.unchanged} unchanged, {self.bad} bad"

    def is_worse_than(self, shown: "Report") -> bool:
        losing = any(count > shown.losses.get(what, 0) for what, count in self.losses.items())
        return losing or self.bad > shown.bad

    def add_problem(self, problem: Problem) -> None:
        self.bad += 1
        if self.bad <= KEPT:
            self.problems.append(problem)

    def add_warning(self, problem: Problem) -> None:
        self.warned += 1
        if self.warned <= KEPT:
            self.warnings.append(problem)

    def add_change(self, name: str, what: list[str], losses: list[str]) -> None:
        if len(self.changes) < KEPT:
            self.changes.append((name, "; ".join(what)))
        for loss in losses:
            self.losses[loss] = self.losses.get(loss, 0) + 1

    def add_names(self, added: dict[str, list[str]]) -> None:
        for kind, names in added.items():
            first: dict[str, str] = {}
            for name in (*self.added.get(kind, []), *names):
                first.setdefault(name_key(name), name)
            self.added[kind] = list(first.values())[:KEPT]

    @property
    def remarks(self) -> list[str]:
        lost = ", ".join(f"{count:,} × {what}" for what, count in self.losses.items())
        new = [
            f"New {kind}: {', '.join(names[:25])}{' and more' * (len(names) > 25)}."
            for kind, names in self.added.items()
        ]
        return [*([f"This removes or clears: {lost}."] if lost else []), *self.notes, *new]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Report":
        report = cls(**stored)
        report.problems = [Problem(*problem) for problem in report.problems]
        report.warnings = [Problem(*problem) for problem in report.warnings]
        return report
