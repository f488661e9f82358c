"""What a file says of one product, and the readers of cells that every layout shares."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from catalog.products import plain_size
from stylespace.core import limits
from stylespace.core.images import ENDINGS
from stylespace.core.names import name_key, tidy, words
from stylespace.core.tables.numbers import currency_code
from stylespace.core.tables.table import BadCell, Row

Fields = dict[str, Any]
AVAILABLE = "available"  # In place of a variant's stock, where a file has no column for figures.
_NO_CATEGORY = re.compile(r"uncategori[sz]ed|\d+|[a-z]{2}(-\d+)+|gid://.*")
_MAY_PART = re.compile(r"[|,;\s]")
_PHOTO_PARTING = re.compile(
    r"\s*[|\n]\s*|(?:\s*[,;]\s*|\s+)(?=(?i:https?)://)|"
    + "|".join(rf"(?<=\.(?i:{ending}))[,;]\s*" for ending in ENDINGS)
)


@dataclass(slots=True)
class NamedPhoto:
    source: str
    digest: str = ""
    error: str = ""


@dataclass(slots=True)
class ProductRecord:
    """A field that is missing, or None in place of a list, means: leave that as it is."""

    row: int
    sku: str
    fields: Fields = field(default_factory=dict)
    variants: list[Fields] = field(default_factory=list)
    all_variants: bool = False  # Variants that the file does not list are removed.
    tags: dict[str, list[str]] = field(default_factory=dict)
    all_tags: bool = False  # Imported tags of attributes that the file does not name are removed.
    keywords: list[str] | None = None
    photos: list[NamedPhoto] | None = None
    partial: bool = False  # It only adds variants or photos, so the product must exist.
    exported: bool = False  # It has all our own columns, so its stock is no count from outside.
    scopes: dict[str, set[str]] = field(default_factory=dict)  # Categories, for attributes it adds.
    several: frozenset[str] = frozenset()  # Attributes that the file gives several values at once.


def present(row: Row, **readers: Callable[[str], Any]) -> Fields:
    """Reads those of the fields that the row has cells for."""
    return {name: read(name) for name, read in readers.items() if name in row.places}


def read_price(row: Row, name: str = "price") -> Decimal | None:
    price = row.decimal(name)
    if price is None:
        return None
    if not 0 <= price < 10**11:
        raise BadCell(name, f"“{row.raw(name)}” is {'negative' if price < 0 else 'too large'}.")
    if code := currency_code(row.raw(name)):
        row.table.seen["currency"].add(code)
    return price.quantize(Decimal("0.01"), ROUND_HALF_UP)


def read_selling_price(row: Row, *sale_dates: str) -> Decimal | None:
    """A sale price counts only if it has no dates."""
    sale = None if any(map(row.raw, sale_dates)) else read_price(row, "sale price")
    return read_price(row) if sale is None else sale


def read_html(row: Row, name: str) -> str:
    html = row.text(name)
    if "<" in html or "&" in html:
        broken = re.sub(r"(?i)<(?=/?(?:p|br|div|li|tr|h[1-6])\b)", "\n<", html)
        tree = LexborHTMLParser(re.sub(r"(?i)</t[dh]>", r" \g<0>", broken))
        tree.strip_tags(["script", "style", "template", "noscript"])
        html = tree.text()
    return "\n".join(filter(None, map(tidy, html.splitlines())))


def read_photos(row: Row, *names: str) -> list[NamedPhoto] | None:
    """Several in one cell are parted by a bar or a line break, or by a comma before a URL."""
    if row.places.keys().isdisjoint(names):
        return None
    cells = "|".join([row.text(name, 50_000) for name in names]).strip("|")
    sources = _PHOTO_PARTING.split(cells) if _MAY_PART.search(cells) else [cells]
    if max(map(len, sources)) > limits.URL_CHARACTERS:
        raise BadCell(names[0], f"An address is longer than {limits.URL_CHARACTERS:,} characters.")
    return [NamedPhoto(source) for source in sources if source]


def leaf(path: str) -> str:
    """“Jewelry > Rings” is Rings. Google's and Shopify's ids for categories name none."""
    name = tidy(path.rpartition(">")[2])[: limits.NAME_CHARACTERS].strip()
    return "" if _NO_CATEGORY.fullmatch(name_key(name)) else name


def option_field(name: str) -> str:
    named = set(words(name))
    return "size" if "size" in named else "colour" if named & {"color", "colour"} else "options"


def sort_options(options: list[tuple[str, str]]) -> Fields:
    """A shop's named options as our size, colour and other options."""
    found, others = {"size": "", "colour": ""}, []
    for name, value in options:
        slot = option_field(name)
        if slot != "options" and not found[slot]:
            found[slot] = _checked_size(value) if slot == "size" else value
        elif value:
            others.append(f"{name}: {value}" if name else value)
    return found | {"options": "; ".join(sorted(others))[: limits.NAME_CHARACTERS]}


def read_stock(row: Row, name: str = "stock") -> int | None:
    if (stock := row.whole(name)) is None and row.raw(name):
        row.table.warn(
            row.number, name, f"“{row.raw(name)}” is no figure, so it counts as available."
        )
    return stock


def read_size(row: Row, name: str = "size") -> str:
    return _checked_size(row.name(name), name)


def _checked_size(size: str, name: str = "size") -> str:
    if re.fullmatch(
        r"\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\d{4}-\d\d-\d\d.*", size
    ):
        raise BadCell(name, f"A spreadsheet has turned this size into the date {size}.")
    return plain_size(size)


def add_tag(record: ProductRecord, attribute: str, *values: str) -> None:
    known = next((name for name in record.tags if name_key(name) == name_key(attribute)), attribute)
    given = record.tags.setdefault(known, [])
    given += [value for value in values if name_key(value) not in map(name_key, given)]
