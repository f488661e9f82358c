"""Finding a table's header row, and the layout that its headings belong to."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice

from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.names import words
from stylespace.core.tables.table import Layout, Source, Spelling, Table

HEADER_WITHIN = 50


def find_table(sources: Sequence[Source], layouts: Sequence[Layout], spelling: Spelling) -> Table:
    """Takes the source, row and layout with the most known headings, so titles above are passed."""
    found, damage = [], []
    for source in sources:
        try:
            for number, cells in enumerate(islice(source(), HEADER_WITHIN), 1):
                header = [cell.strip() for cell in cells[: limits.COLUMNS + 1]]
                keys = _keys(header)
                for layout in layouts:
                    places = _places(header, keys, layout)
                    if places and (not layout.marks or places.keys() & set(layout.marks)):
                        whole = places.keys() >= set(layout.required)
                        found.append(((whole, len(places)), source, number, header, layout, places))
        except Refused as refusal:
            damage.append(refusal)
    if not found:
        if len(damage) == len(sources):
            raise damage[0]
        raise Refused(
            f"No row holds the column headings. It needs: {', '.join(layouts[0].required)}."
        )
    _, source, number, header, layout, places = max(found, key=lambda option: option[0])
    while not header[-1]:
        header.pop()
    _check_header(number, header, layout, places)
    return Table(source, number, header, layout, places, spelling)


def _check_header(number: int, header: list[str], layout: Layout, places: dict[str, int]) -> None:
    if len(header) > limits.COLUMNS:
        raise Refused(f"The file has more than {limits.COLUMNS:,} columns.")
    if missing := [layout.columns[f].split("|")[0] for f in layout.required if f not in places]:
        has = ", ".join(filter(None, header))[:200]
        raise Refused(f"row {number}: the column “{missing[0]}” is missing. The header has: {has}.")
    keys = [_key(heading) for heading in header]
    for place in places.values():
        if keys.count(keys[place]) > 1:
            raise Refused(f"row {number}: two columns are headed “{header[place]}”. Remove one.")


def _key(heading: str) -> str:
    return "".join(words(heading[:200].removeprefix("g:")))


@cache
def _known(headings: str) -> list[str]:
    return [_key(heading) for heading in headings.split("|")]


def _keys(header: list[str]) -> dict[str, int]:
    """“Price (USD)” is a price too, unless a column is headed plainly “Price”."""
    bare = {_key(re.sub(r"\(.{1,12}\)$", "", name[:200])): at for at, name in enumerate(header)}
    return bare | {_key(name): at for at, name in enumerate(header)}


def _places(header: list[str], at: dict[str, int], layout: Layout) -> dict[str, int]:
    places: dict[str, int] = {}
    for field, headings in layout.columns.items():
        present = [at[key] for key in _known(headings) if key in at]
        if present and present[0] not in places.values():
            places[field] = present[0]
    for place, heading in enumerate(header):
        if place not in places.values() and (other := layout.open_column(heading[:200])):
            places[other] = place
    return places
