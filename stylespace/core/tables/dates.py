"""Dates as people and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import parser, tz
from django.utils import timezone

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
_NUMERIC = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?!\d)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001  A serial number has no zone.
_EARLIEST, _LATEST = datetime(1901, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
_UNLIKE = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001


def _order(text: str) -> str:
    """The order that this date proves, if any. Nobody puts the month first with dots."""
    found = _NUMERIC.search(text)
    if found is None:
        return ""
    if int(found[3]) > 12:
        return MONTH_FIRST
    return DAY_FIRST if int(found[1]) > 12 or found[2] == "." else ""


def date_order(column: Iterable[str]) -> str:
    orders = {_order(text) for text in set(column) if _numeric(text)} - {""}
    return orders.pop() if len(orders) == 1 else ""


def _numeric(text: str) -> re.Match[str] | None:
    """A day and a month that are both numbers and come before the year."""
    found = _NUMERIC.search(text)
    return found if found and not re.search(r"[\d:]$", text[: found.start()]) else None


def parse_moment(text: str, column_order: Callable[[], str], told: bool = False) -> datetime:
    """Raises ValueError with the cause. A time without a zone is in the shop's."""
    plain = unicodedata.normalize("NFKC", text[:80])
    if not told and re.match(r"\d\d-\d\d-\d\d(?!\d)", plain):
        raise ValueError(f"“{plain}” could have the year first or last. Write it as YYYY-MM-DD.")
    moment = _unambiguous(plain) or _spelled(plain, column_order)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=timezone.get_default_timezone())
    if not _EARLIEST <= moment < _LATEST:
        raise ValueError(f"“{plain}” is not a date of our time.")
    return moment.astimezone(UTC)


def _unambiguous(text: str) -> datetime | None:
    if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
    if re.fullmatch(r"\d{9,10}(\.\d+)?|1\d{12}", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return None


def _spelled(text: str, column_order: Callable[[], str]) -> datetime:
    order = ""
    if (found := _numeric(text)) and int(found[1]) != int(found[3]):
        order = (_order(text) if max(int(found[1]), int(found[3])) > 12 else "") or column_order()
        if not order:
            raise ValueError(
                f"“{text}” could have the day or the month first. Say which (--dates), "
                "or write dates as YYYY-MM-DD."
            )
    # dateutil reads “GMT+2” as POSIX does, two hours west; people mean east.
    spelled = re.sub(r"(?:GMT|UTC)(?=[-+]\d)", "", text)
    try:
        first, second = (
            parser.parse(spelled, default=day, dayfirst=order == DAY_FIRST, tzinfos=_zone)
            for day in _UNLIKE
        )
    except (ValueError, OverflowError, ArithmeticError):
        raise ValueError(f"“{text}” is not a date. Write it as YYYY-MM-DD.") from None
    if first != second or text.isdecimal():
        raise ValueError(f"“{text}” is not a whole date. Write it as YYYY-MM-DD.")
    return first


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if name and offset is None:
        raise ValueError("Abbreviations such as CST name several zones.")
    return None if offset is None else tz.tzoffset(name, offset)
