"""Writing CSV that a spreadsheet cannot run, and that imports back as it was."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from itertools import chain
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from stylespace.core.bulk import chunks

# Apostrophes count too, so that taking one away again restores exactly what was there.
_FORMULA = re.compile(r"'*[-=+@\t\r]")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return guard(value)
    if isinstance(value, float):
        return "" if value != value else f"{value + 0.0:.6f}"
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
    return f"{value:f}" if isinstance(value, Decimal) else value


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    for chunk in chunks(chain([header], rows)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(map(_cell, row) for row in chunk)
        yield buffer.getvalue()


def csv_response(
    name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> StreamingHttpResponse:
    # Excel takes a download for UTF-8 only if it starts with a byte-order mark.
    return StreamingHttpResponse(
        chain(["\ufeff"], csv_lines(header, rows)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": str(content_disposition_header(True, f"{name}.csv"))},
    )
