"""Finds the most that a request note says a piece may cost."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial

from stylespace.core.tables.numbers import parse_number

_pattern = partial(re.compile, flags=re.IGNORECASE)
_CURRENCY = (
    r"[$¢-¥\u20a0-\u20c0฿円元]|(?<![^\W\d])(?:usd|eur|gbp|aud|cad|chf|jpy|inr|vn[dđ]|đ|đồng|dong|kr"
    r"|zł|rs|rp|dollars?|bucks|euros?|pounds|quid|yen|rupees)(?![^\W\d])"
)
_SUM = _pattern(
    rf"(?:(?P<before>{_CURRENCY})\s?)?(?<![\d.,])(?P<digits>\d{{1,12}}(?:[.,']\d+| 000){{0,4}})"
    r"(?: ?(?:(?P<thousands>k|thousand|grand|ngh[iì]n|ng[aà]n)"
    r"|(?P<millions>mil(?:lion)?|tr(?:i[eệ]u)?)|(?P<m>m))\b)?"
    rf"(?:\s?(?P<after>{_CURRENCY})|(?!\w|[.,]\d))"
)
_ABOUT = r"(?: (?:about|around))?"
_UP_TO = _pattern(
    r"(?:\b(?:under|below|less than|up to|at most|max(?:imum)?|between \S+ and|dưới|tối đa"
    rf"|(?:no|not|nothing|don['’]?t)(?: \w+){{0,2}} (?:more than|over|above)){_ABOUT}\s+"
    r"|(?<=\d)(?:k|tr)? ?(?:[-–]|to) ?|< ?)$"
)
_TO_SPEND = _pattern(
    rf"\b(?:budget(?: is| of|:)?|(?:keep it|spend|price[ds]?) (?:under|below|up to)){_ABOUT}\s+$"
)
_OR_LESS = _pattern(r" (?:or (?:less|under)|max|tops|budget|limit)\b")
_FLOOR = _pattern(r"\b(?:no|not|nothing) $")  # “Nothing under $50”.
_GOES_ON = _pattern(r" ?(?:inch|cm|mm|\"|(?:[-–]|to) ?\W?\d)")  # A length, or a range's low end.
_KARATS = _pattern(r"(?:9|1[048]|2[24]) ?k")
_LEAD = 60  # Characters.


def ceilings(note: str) -> Iterator[tuple[Decimal, str]]:
    """Each amount that reads as one, with what is left of the note without it."""
    for found in _SUM.finditer(note):
        before, after = note[: found.start()], note[found.end() :]
        since = max(len(before) - _LEAD, 0)
        lead, tail = _TO_SPEND.search(before, since), None
        if _is_money(found):
            lead, tail = lead or _UP_TO.search(before, since), _OR_LESS.match(after)
        if not (lead or tail):
            continue
        before, after = before[: lead and lead.start()], after[tail and tail.end() :]
        if not (_FLOOR.search(before, max(since - _LEAD, 0)) or _GOES_ON.match(after)):
            scale = 10**6 if found["millions"] or found["m"] else 1000 if found["thousands"] else 1
            with suppress(ValueError):  # No price has three decimals, so 600.000 is grouped.
                if amount := parse_number(found["digits"], lambda: "none"):
                    yield amount * scale, f"{before}, {after}"


def _is_money(found: re.Match[str]) -> bool:
    """With no currency, a small number may as well be years, metres or karats."""
    large = found["thousands"] or found["millions"] or found["digits"].endswith("000")
    return bool(found["before"] or found["after"] or (large and not _KARATS.fullmatch(found[0])))
