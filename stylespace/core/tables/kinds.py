"""The kinds of file that apps have registered for import and export."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from stylespace.core import bulk, limits
from stylespace.core.models import Role
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import Layout, Source, Table


class Record(Protocol):
    """One thing that a file describes, such as a product with all its variant rows."""

    @property
    def row(self) -> int:
        """Its first row in the file."""


R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class ImportKind(Generic[R]):
    """`apply` compares records with the shop and counts them; told to, it writes them as well.

    The preview and the import are thus one piece of code, and cannot disagree.
    """

    WHOLE: ClassVar[int] = limits.ROWS  # The chunk of a file whose rows refer to each other.

    name: str
    about: str
    layouts: Sequence[Layout]
    apply: Callable[[Sequence[R], Table, bool], Counter[Outcome]]
    chunk: int = bulk.CHUNK
    unpack: Callable[[bytes], Source | None] | None = None  # For a format that is not a table.
    prepare: Callable[[Sequence[R], Table], None] | None = None  # Slow work, before the locks.
    unit: str = ""  # What a record is called, if not the kind's name.

    def preview(self, records: Sequence[R], table: Table) -> None:
        """Fills the table's report in, and writes nothing."""
        outcomes: Counter[Outcome] = Counter()
        for chunk in bulk.chunks(records, self.chunk):
            outcomes += self.apply(chunk, table, False)
        report = table.report
        report.new, report.changed, report.unchanged = (outcomes[outcome] for outcome in Outcome)
        report.problems.sort()
        report.warnings.sort()


@dataclass(frozen=True)
class Wanted:
    """What was asked of an export."""

    only: frozenset[str] | None = None
    top: int = 0
    choices: Mapping[str, str] = field(default_factory=dict)
    count: int = 0
    say: Callable[[str], None] = lambda message: None

    def keeps(self, name: str) -> bool:
        return self.only is None or name in self.only

    def among(self, rows: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
        """The (name, id) rows that it keeps. Sorted here: databases order text differently."""
        return sorted(row for row in rows if self.keeps(row[0]))


@dataclass(frozen=True)
class ExportKind:
    name: str
    about: str
    header: Sequence[str]
    rows: Callable[[Wanted], Iterable[Sequence[Any]]]
    listed: str = ""  # What `--only` lists: "sku" or "member".
    top: int = 0
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)  # The first is the default.
    roles: Sequence[str] = (Role.ADMIN,)
    most_count: int = 0  # If not 0, it takes `--count`.
    needs: Sequence[str] = ()  # Jobs that the command finishes first.
    needs_for: Mapping[str, Sequence[str]] = field(default_factory=dict)  # More, for a choice.

    def default_rows(self) -> Iterator[Sequence[Any]]:
        defaults = {option: choices[0] for option, choices in self.choices.items()}
        return iter(self.rows(Wanted(top=self.top, choices=defaults)))


IMPORTS: dict[str, ImportKind[Any]] = {}
EXPORTS: dict[str, ExportKind] = {}
CHECKED_AGAINST: list[str] = []  # The stamps of all that can make a row bad, or make it lose data.


def register(*kinds: ImportKind[Any] | ExportKind) -> None:
    for kind in kinds:
        if isinstance(kind, ImportKind):
            IMPORTS[kind.name] = kind
        else:
            EXPORTS[kind.name] = kind
