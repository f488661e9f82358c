"""A table whose columns are known, and its rows, which read their own cells."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from django.db.models import Model

from stylespace.core import limits
from stylespace.core.names import name_key, tidy
from stylespace.core.tables import dates, numbers
from stylespace.core.tables.report import Problem, Report
from stylespace.core.tables.writing import unguard

T = TypeVar("T")
Column = tuple[type[Model], str]
Source = Callable[[], Iterable[Sequence[str]]]  # Gives every row from the top, as often as asked.

SPELLING_CHOICES = {
    "dates": {
        dates.DAY_FIRST: "Day first (31/12/2026)",
        dates.MONTH_FIRST: "Month first (12/31/2026)",
    },
    "decimal": {"point": "Point (1,234.50)", "comma": "Comma (1.234,50)"},
    "encoding": {
        "cp1252": "Windows, Western",
        "mac_roman": "Mac Roman",
        "cp1250": "Windows, Central European",
        "cp1251": "Windows, Cyrillic",
        "cp1258": "Windows, Vietnamese",
        "cp932": "Japanese (Shift JIS)",
        "gb18030": "Chinese (GB)",
    },
}
_INVISIBLE = " \t\r\n\xa0\u200b\u2060\ufeff\u3000\x1a"
_SHEET_ERRORS = frozenset({"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#ERROR!"})
_TOTALS = frozenset({"total", "totals", "grand total", "sum"})
_FLOATED = re.compile(r"(0|[1-9][0-9]*)\.00?")
# Putting a heap of accents in order takes Unicode the square of its length.
_HEAPED = re.compile(
    r"(?:[^\w\0-\x7f\u2000-\u20cf\u2100-\u2bff\U0001f000-\U0001faff]|[\uff9e\uff9f]){101}"
)
_RUINED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)


@dataclass(frozen=True)
class Spelling:
    """Answers to what a file can leave open. Empty means: tell from the file, or refuse."""

    dates: str = ""
    decimal: str = ""
    encoding: str = ""


@dataclass(frozen=True)
class Layout:
    """One way to lay out a kind of file. `columns` gives each field's headings, best first."""

    title: str
    columns: Mapping[str, str]  # "sku": "sku|item number"
    required: Sequence[str]
    read: Callable[["Table"], Sequence[Any]]
    marks: Sequence[str] = ()  # Fields of which it needs one, to be told from other layouts.
    open_column: Callable[[str], str | None] = lambda heading: None  # For headings not listed.


class BadCell(Exception):
    def __init__(self, field: str, cause: str) -> None:
        self.field, self.cause = field, cause


def ruined(name: str) -> bool:
    """Whether a spreadsheet has turned this long code into the likes of 1.55499E+15."""
    return "+" in name and bool(_RUINED.fullmatch(name))


@lru_cache(maxsize=1_000)
def _as_choice(name: str) -> str:
    return re.sub("[-_/ ]+", "-", re.sub(r"\.0*$", "", name_key(name)))


class Table:
    def __init__(
        self,
        source: Source,
        header_row: int,
        header: Sequence[str],
        layout: Layout,
        places: dict[str, int],
        spelling: Spelling,
    ) -> None:
        self.source, self.header_row, self.header = source, header_row, header
        self.layout, self.places, self.spelling = layout, places, spelling
        self.data = b""
        self.folder: Path | None = None  # Where paths in the file start. An upload has none.
        self.refused: set[int] = set()
        self.seen: dict[str, set[str]] = defaultdict(set)  # A reader's memory from row to row.
        self.report = Report(
            layout=layout.title,
            used=[
                (header[places[field]], field) for field in sorted(places, key=places.__getitem__)
            ],
            unused=[name for at, name in enumerate(header) if name and at not in places.values()],
        )
        self.decimal_mark = cache(self._decimal_mark)
        self.date_order = cache(self._date_order)
        self._true_ids: dict[str, set[str] | None] = {}
        self.moments: dict[str, datetime] = {}

    def has(self, *fields: str) -> bool:
        return not self.places.keys().isdisjoint(fields)

    def rows(self) -> Iterator["Row"]:
        """Every row below the header, less empty ones and repeats of the header."""
        header = list(self.header)
        for number, cells in enumerate(self.source(), 1):
            if number <= self.header_row or not "".join(cells).strip(_INVISIBLE + "`"):
                continue
            alike = header[0] in cells[0]
            if not alike or [cell.strip(_INVISIBLE) for cell in cells[: len(header)]] != header:
                yield Row(self, number, cells)

    def parse(self, read: Callable[["Row"], T]) -> Iterator[T]:
        """Reads each row, and reports those that `read` refuses."""
        for row in self.rows():
            self.report.rows += 1
            try:
                row.check_shape()
                yield read(row)
            except BadCell as bad:
                self.refuse(row.number, bad.field, bad.cause)

    def read_each(self, read: Callable[["Row"], None]) -> None:
        deque(self.parse(read), maxlen=0)

    def refuse(self, row: int, field: str, cause: str) -> None:
        if row not in self.refused:
            self.refused.add(row)
            self.report.add_problem(Problem(row, self.heading(field), cause))

    def warn(self, row: int, field: str, cause: str) -> None:
        self.report.add_warning(Problem(row, self.heading(field), cause))

    def note(self, note: str) -> None:
        if note not in self.report.notes:
            self.report.notes.append(note)

    def heading(self, field: str) -> str:
        return self.header[self.places[field]] if field in self.places else field

    def unfloated(self, field: str, name: str, whole: str, stored: Column) -> str:
        """12.0 stays as it is if the shop has that id, or if the column has the likes of 12.1."""
        if field not in self._true_ids:
            dotted = any(re.fullmatch(r"\d+\.\d*[1-9]\d*", row.raw(field)) for row in self.rows())
            model, column = stored
            ids = model._default_manager.values_list(column, flat=True)
            self._true_ids[field] = None if dotted else set(ids)
        if (true := self._true_ids[field]) is None or name in true:
            return name
        self.note(f"In “{self.heading(field)}”, ids such as 12.0 are read as 12.")
        return whole

    def _decimal_mark(self, field: str) -> str:
        chosen = {"point": ".", "comma": ","}.get(self.spelling.decimal)
        return chosen or numbers.decimal_mark(row.raw(field) for row in self.rows())

    def _date_order(self, field: str) -> str:
        return self.spelling.dates or dates.date_order(row.raw(field) for row in self.rows())


class Row:
    """Each reader raises BadCell, naming the column and the cause. An absent column is empty."""

    __slots__ = ("cells", "number", "places", "table")

    def __init__(self, table: Table, number: int, cells: Sequence[str]) -> None:
        self.table, self.number, self.cells = table, number, cells
        self.places = table.places
        if len(cells) < len(table.header):  # Cut short, it says nothing of its missing cells.
            self.places = {field: at for field, at in table.places.items() if at < len(cells)}

    def check_shape(self) -> None:
        width = len(self.table.header)
        if self.cells[0].strip(" :").lower() in _TOTALS and not re.search(
            r"[^\W\d]", "".join(self.cells[1:])
        ):
            raise BadCell("", "It looks like a total. Delete the row.")
        if len(self.cells) > width and "".join(self.cells[width:]).strip():
            raise BadCell(
                "",
                f"It has more than the header's {width} cells. Quote text with a separator in it.",
            )

    def has(self, field: str) -> bool:
        return field in self.places

    def raw(self, field: str) -> str:
        if field not in self.places:
            return ""
        cell = self.cells[self.places[field]]
        return cell if isinstance(cell, numbers.Exact) else cell.strip(_INVISIBLE)

    def text(self, field: str, limit: int = limits.CELL_CHARACTERS) -> str:
        if not (text := str(self.raw(field))):
            return text
        if len(text) > limit:
            raise BadCell(field, f"It is longer than {limit:,} characters.")
        if "\0" in text:
            raise BadCell(field, "It holds a NUL character, so the file may be damaged.")
        if text in _SHEET_ERRORS:
            raise BadCell(field, f"It holds the spreadsheet error {text}.")
        if len(text) > 2_000 and not text.isascii() and _HEAPED.search(text):
            raise BadCell(field, "It has over 100 accents or symbols in a row.")
        if "\r" in text:
            text = re.sub("\r\n?", "\n", text)
        return unguard(text if text.isascii() else unicodedata.normalize("NFC", text))

    def name(self, field: str, required: bool = False) -> str:
        name = tidy(self.text(field, limits.NAME_CHARACTERS))
        if required and not name:
            raise BadCell(field, "It is empty.")
        return name

    def code(self, field: str, stored: Column, required: bool = True) -> str:
        """An id. A program that took the column for numbers writes 12 as 12.0."""
        name = self.name(field, required)
        if "." in name and (floated := _FLOATED.fullmatch(name)):
            return self.table.unfloated(field, name, floated[1], stored)
        return name

    def choice(self, field: str, meanings: Mapping[str, T]) -> T | None:
        if not (name := self.name(field)):
            return None
        if (key := _as_choice(name)) not in meanings:
            usual = [word for word, meaning in meanings.items() if word == meaning] or meanings
            raise BadCell(field, f"“{name}” is not one of: {', '.join(usual)}.")
        return meanings[key]

    def decimal(self, field: str, whole: bool = False) -> Decimal | None:
        try:
            text = unguard(self.raw(field))  # Shopify and WooCommerce write -3 as '-3.
            return numbers.parse_number(text, lambda: self.table.decimal_mark(field), whole)
        except ValueError as error:
            raise BadCell(field, str(error)) from None

    def whole(self, field: str) -> int | None:
        number = self.decimal(field, whole=True)
        if number is not None and (abs(number) >= 10**9 or number % 1):
            raise BadCell(field, f"“{self.raw(field)}” is not a whole number below a billion.")
        return None if number is None else int(number)

    def moment(self, field: str, time_field: str = "") -> datetime | None:
        text, known = self.raw(field), self.table.moments
        if text and (time := self.raw(time_field)):
            text = f"{text} {time}"
        if text.casefold() in numbers.ABSENT:
            return None
        if text not in known:
            try:
                known[text] = dates.parse_moment(
                    text, lambda: self.table.date_order(field), bool(self.table.spelling.dates)
                )
            except ValueError as error:
                raise BadCell(field, str(error)) from None
        return known[text]
