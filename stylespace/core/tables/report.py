"""What checking a file found, as the preview and the command show it."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

KEPT = 1_000


class Outcome(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


class Problem(NamedTuple):
    row: int
    column: str
    cause: str

    def __str__(self) -> str:
        column = f", column “{self.column}”" if self.column else ""
        return f"row {self.row}{column}: {self.cause}"


@dataclass
class Report:
    layout: str = ""
    rows: int = 0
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

    @property
    def summary(self) -> str:
        return f"{self.new} new, {self.changed} changed, {self.unchanged} unchanged, {self.bad} bad"

    def add_problem(self, problem: Problem) -> None:
        self.bad += 1
        if self.bad <= KEPT:
            self.problems.append(problem)

    def add_warning(self, problem: Problem) -> None:
        self.warned += 1
        if self.warned <= KEPT:
            self.warnings.append(problem)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Report":
        report = cls(**stored)
        report.problems = [Problem(*problem) for problem in report.problems]
        report.warnings = [Problem(*problem) for problem in report.warnings]
        return report
