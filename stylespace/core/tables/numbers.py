"""Numbers as people type them: currency signs, decimal commas, grouped thousands."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal

ABSENT = frozenset({"", "-", "–", "—", "na", "n/a", "nan", "null", "none"})
_CURRENCY = r"(?:[A-Z]{0,3}[$¢-¥\u20a0-\u20c0฿]|[A-Z]{3}|(?i:kr|zł|kč|đ|rs|fr|lei|ksh|rp)\.?|円|元)"
_NUMBER = re.compile(
    rf"(?P<open>[-(+]?) ?(?P<before>{_CURRENCY})? ?(?P<sign>-?)"
    r"(?P<digits>[0-9]*(?:[.,' ][0-9]+)*)(?:[.,]-?)?(?P<power>[eE][-+]?[0-9]{1,2})?"
    rf" ?(?P<after>{_CURRENCY})?(?P<close>[-)]?)"
)
_PLAIN = re.compile(r"[0-9]{1,12}(\.[0-9]{1,2})?")
_EITHER = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_GROUPED = re.compile(r"[0-9]*|[1-9][0-9]{0,2}([.,' ])(?:[0-9]{2,3}\1)*[0-9]{3}")
_OTHER = {".": ",", ",": "."}


class Exact(str):
    """A number that a workbook stored as one, so its point is a decimal point."""


def _match(text: str) -> re.Match[str] | None:
    plain = unicodedata.normalize("NFKC", text[:200]).replace("−", "-").replace("’", "'")
    found = _NUMBER.fullmatch(plain.strip()) if len(plain) < 50 else None
    if not found or not found["digits"] or (found["open"] == "(") != (found["close"] == ")"):
        return None
    return found


def _mark(digits: str) -> str:
    """The decimal mark that these digits prove, if any."""
    marks = [character for character in digits if character in ".,"]
    if not marks or _EITHER.fullmatch(digits):
        return ""
    return marks[-1] if marks.count(marks[-1]) == 1 else _OTHER[marks[-1]]


def decimal_mark(column: Iterable[str]) -> str:
    """The decimal mark that a column's cells agree on: "." or ",", or "" if that is unclear.

    "none": its currency has no fractions. "whole": some cells are whole, and none has a fraction.
    """
    found = [match for text in set(column) if (match := _match(text))]
    marks = {_mark(match["digits"]) for match in found} - {""}
    if marks:
        return marks.pop() if len(marks) == 1 else ""
    signs = {match["before"] or match["after"] for match in found}
    if signs <= {"₫", "đ", "VND", "¥", "円", "JPY", "₩", "KRW"}:
        return "none"
    if any(match["digits"].isdecimal() for match in found):
        return "whole"
    return "." if signs <= {"$", "£"} and all("," in match["digits"] for match in found) else ""


def currency_code(text: str) -> str:
    found = None if _PLAIN.fullmatch(text) else _match(text)
    sign = (found["before"] or found["after"] or "") if found else ""
    return sign if re.fullmatch("[A-Z]{3}", sign) else ""


def parse_number(
    text: str, column_mark: Callable[[], str], counted: bool = False
) -> Decimal | None:
    """Raises ValueError with the cause. `column_mark` is asked only about the likes of 1.234."""
    if text.casefold() in ABSENT:
        return None
    if isinstance(text, Exact) or _PLAIN.fullmatch(text):
        return Decimal(text)
    found = _match(text)
    if found is None:
        raise ValueError(f"“{text[:40]}” is not a number.")
    digits = found["digits"]
    mark = _mark(digits)
    if either := _EITHER.fullmatch(digits):
        mark = either[1] if found["power"] else column_mark()
        # Beside whole prices, 1,299 is plain enough; 9.995 could be either.
        if not mark or (mark == "whole" and either[1] == "." and not counted):
            raise ValueError(
                f"“{text}” could mean {digits.replace(either[1], '')} or a fraction. Say whether "
                "the decimal mark is a point or a comma (--decimal)."
            )
    whole, _, fraction = digits.partition(mark or "none")
    if not _GROUPED.fullmatch(whole) or (fraction and not fraction.isdecimal()):
        raise ValueError(f"“{text}” is not a number.")
    negative = found["open"] in ("-", "(") or found["sign"] or found["close"]
    number = Decimal(f"{re.sub('[^0-9]', '', whole) or 0}.{fraction or 0}{found['power'] or ''}")
    return -number if negative else number
