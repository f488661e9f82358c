"""Puts rows that a program sent through an import's rules, and writes all of them or none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction

from stylespace.core.bulk import chunks
from stylespace.core.tables.kinds import ImportKind
from stylespace.core.tables.numbers import Exact
from stylespace.core.tables.report import Report
from stylespace.core.tables.table import Row, Spelling, Table
from stylespace.core.tables.writing import guard
from stylespace.core.turns import take_turn

Sent = Mapping[str, Any]


class _SentTable(Table):
    def __init__(self, kind: ImportKind[Any], sent: Sequence[Sent]) -> None:
        header = list(dict.fromkeys(field for row in sent for field in row))
        places = {field: at for at, field in enumerate(header)}
        super().__init__(list, 0, header, kind.layouts[0], places, Spelling(decimal="point"))
        self.sent = sent

    def unfloated(self, field: str, name: str, *_: Any) -> str:
        return name  # A program's ids are exact.

    def rows(self) -> Iterator[Row]:
        for number, sent in enumerate(self.sent):
            row = Row(self, number, [_cell(sent.get(field)) for field in self.header])
            row.places = {field: self.places[field] for field in sent}  # It says nothing of others.
            yield row


def _cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return guard(value or "")
    return value.isoformat() if isinstance(value, datetime) else Exact(value)


@transaction.atomic
def feed(
    kind: ImportKind[Any],
    rows: Sequence[Sent],
    vet: Callable[[Sequence[Any], Table], None] = lambda records, table: None,
) -> Report:
    """Rows are keyed by the fields of the kind's own layout, and counted from 0.

    `vet` may adjust or refuse the records. Nothing is written if the report has any problem.
    """
    take_turn()
    table = _SentTable(kind, rows)
    records, report = table.layout.read(table), table.report
    vet(records, table)
    kind.preview(records, table)
    if not report.bad and (report.new or report.changed):
        for chunk in chunks(records, kind.chunk):
            kind.apply(chunk, table, True)
    if report.bad:  # One chunk may turn out to clash with what an earlier one wrote.
        transaction.set_rollback(True)
    return report
