"""From the bytes of a CSV file or a workbook to a table."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.names import tidy
from stylespace.core.tables import workbooks, zips
from stylespace.core.tables.headers import find_table
from stylespace.core.tables.numbers import Exact
from stylespace.core.tables.table import SPELLING_CHOICES, Layout, Spelling, Table

SEPARATORS = ",;\t|"
csv.field_size_limit(limits.CELL_CHARACTERS)


def read_path(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            check_size(path.stat().st_size)
            data = file.read(limits.FILE_BYTES + 1)  # A pipe reports no size.
    except OSError as error:
        raise Refused(f"It cannot be read: {error.strerror}.") from None
    check_size(len(data))
    return data


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Refused(f"The file is larger than {limits.FILE_BYTES >> 20} MB. Split it.")


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text and its encoding. With no sample to judge by looks, the first that fits is best.

    Judged by its looks, a short UTF-8 file with a € in it is taken for Windows-1252.
    """
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=allowed, preemptive_behaviour=False
    ).best()
    if match is None:
        raise Refused("Its text encoding is unclear. Save it as UTF-8, or name it (--encoding).")
    return str(match), match.encoding


def check_rows(count: int) -> None:
    if count > limits.ROWS:
        raise Refused(f"The file has more than {limits.ROWS:,} rows. Split it.")


def open_table(data: bytes, layouts: Sequence[Layout], spelling: Spelling) -> Table:
    read = _workbook_table if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) else _csv_table
    return read(data, layouts, spelling)


def _csv_table(data: bytes, layouts: Sequence[Layout], spelling: Spelling) -> Table:
    text, encoding = decode(data, spelling.encoding)
    if not text or text.isspace():
        raise Refused("The file is empty.")
    if '"' not in text:  # Each line is then a row, and counting them is far quicker.
        check_rows(text.count("\n"))
    # It is read again and again, and kept as text one emoji would make it four times as large.
    utf8 = data if encoding == "utf_8" else text.encode(errors="replace")
    table = find_table([partial(_csv_rows, utf8, mark) for mark in SEPARATORS], layouts, spelling)
    if len(text) > limits.ROWS:  # Only splitting the cells refuses it in a fraction of the time.
        check_rows(sum(1 for _ in islice(table.source(), limits.ROWS + 1)))
    if not encoding.startswith("utf") and (odd := re.search(r"[^\0-\x7f]", text)):
        sample = tidy(text[max(odd.start() - 20, 0) : odd.end() + 20])
        table.note(
            f"The file is not UTF-8. Read as “{SPELLING_CHOICES['encoding'][encoding]}”, it says "
            f"“…{sample}…”. If that looks wrong, name its encoding (--encoding)."
        )
    return table


def _csv_rows(utf8: bytes, separator: str) -> Iterator[list[str]]:
    file = io.TextIOWrapper(io.BytesIO(utf8), "utf-8-sig", newline="")
    count = taken = 0

    def lines() -> Iterator[str]:  # The reader would build a row of any number of cells.
        nonlocal taken
        while line := file.readline(limits.ROW_CHARACTERS + 1):
            if (taken := taken + len(line)) > limits.ROW_CHARACTERS:
                raise Refused(
                    f"row {count + 1}: it is longer than {limits.ROW_CHARACTERS:,} characters."
                )
            yield line

    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
            count, taken = count + 1, 0
            yield cells
    except csv.Error as error:
        cause = (
            f"a cell is longer than {limits.CELL_CHARACTERS:,} characters"
            if "limit" in str(error)
            else 'a quotation mark is not closed, or one inside a quoted cell is not doubled ("")'
        )
        raise Refused(f"row {count + 1}: {cause}.") from None


def _workbook_table(data: bytes, layouts: Sequence[Layout], spelling: Spelling) -> Table:
    try:
        if data.startswith(b"PK"):
            zips.open_zip(data, limits.WORKBOOK_BYTES)
        sheets = workbooks.read(data)
    except zips.DAMAGE as error:
        raise Refused(f"It is not a workbook that can be read ({error}).") from None
    except MemoryError:
        raise Refused(
            f"The workbook is too large: over {limits.WORKBOOK_CELLS:,} cells, or far more text "
            "than its size suggests. Delete any stray cells far from the table, or save it as CSV."
        ) from None
    sources = {name: partial(_sheet_rows, rows) for name, rows in sheets.items()}
    if not sources:
        raise Refused("The workbook is empty.")
    table = find_table(list(sources.values()), layouts, spelling)
    check_rows(max(map(len, sheets.values())))
    if len(sources) > 1:
        name = next(name for name, source in sources.items() if source is table.source)
        table.note(f"Only the sheet “{name}” is read. Import other sheets as files of their own.")
    return table


def _sheet_rows(rows: Sequence[Sequence[str | float]]) -> Iterator[list[str]]:
    # A spreadsheet keeps 15 digits, so a longer code comes out visibly ruined, as it is.
    return ([c if isinstance(c, str) else Exact(f"{c:.15G}") for c in cells] for cells in rows)
