"""What a file says of one product, gathered from its rows whatever the layout."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from catalog.files.skus import Skus, ruined_cause
from catalog.products import OPTION_FIELDS, plain_size
from stylespace.core import limits, shop
from stylespace.core.names import name_key, tidy, words
from stylespace.core.plurals import HAS, count_of
from stylespace.core.tables.numbers import currency_code
from stylespace.core.tables.table import BadCell, Row, Table, ruined

Fields = dict[str, Any]
AVAILABLE = "available"  # In place of a variant's stock, where a file has no column for figures.
_NO_CATEGORY = re.compile(r"uncategori[sz]ed|\d+|[a-z]{2}(-\d+)+|gid://.*")
_MAY_PART = re.compile(r"[|,;\s]")
_PHOTO_PARTING = re.compile(
    r"\s*[|\n]\s*|(?:\s*[,;]\s*|\s+)(?=(?i:https?)://)|(?<=\.(?i:jpg|png))[,;]\s*"
)


@dataclass(slots=True)
class Picture:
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
    pictures: list[Picture] | None = None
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


def read_pictures(row: Row, *names: str) -> list[Picture] | None:
    """Several in one cell are parted by a bar or a line break, or by a comma before a URL."""
    if row.places.keys().isdisjoint(names):
        return None
    cells = "|".join([row.text(name, 50_000) for name in names]).strip("|")
    sources = _PHOTO_PARTING.split(cells) if _MAY_PART.search(cells) else [cells]
    if max(map(len, sources)) > limits.URL_CHARACTERS:
        raise BadCell(names[0], f"An address is longer than {limits.URL_CHARACTERS:,} characters.")
    return [Picture(source) for source in sources if source]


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


def gather(
    table: Table,
    sku_of: Callable[[Row], str],
    read: Callable[[Row, ProductRecord], None],
    first_row_wins: Callable[[str], bool] = lambda sku: False,
) -> list[ProductRecord]:
    """Joins the rows of each sku. A product with a bad row is left out whole."""
    products: dict[str, ProductRecord] = {}
    shop_skus = None if table.has("title") else Skus()
    names = {pk: sku for sku, pk in shop_skus.exact.items()} if shop_skus else {}

    def take(row: Row) -> None:
        part = ProductRecord(row.number, sku_of(row))
        read(row, part)
        if shop_skus and part.sku not in shop_skus.exact:
            _redirect(part, shop_skus, names)
        if part.sku in products:
            _join(products[part.sku], part, first_row_wins(part.sku) and not ruined(part.sku))
        else:
            products[part.sku] = part

    table.read_each(take)
    for row in table.rows() if table.refused else ():
        with suppress(BadCell):
            if row.number in table.refused and (spoiled := products.pop(sku_of(row), None)):
                table.warn(
                    spoiled.row, "sku", f"{spoiled.sku} is left out: row {row.number} is bad."
                )
    records = list(products.values())
    several = frozenset(name_key(a) for r in records for a, v in r.tags.items() if len(v) > 1)
    for record in records:
        record.several = several
        if ruined(record.sku):
            table.warn(record.row, "sku", ruined_cause(record.sku))
    _note(table, records)
    return records


def _redirect(part: ProductRecord, skus: Skus, names: dict[int, str]) -> None:
    """A file with no titles is an update, such as a stock list, and may name things loosely."""
    if (product := skus.find(part.sku)) is None:
        skus.refuse_unpadded(part.sku)
        return
    if part.sku in skus.by_variant and part.sku.casefold() != names[product].casefold():
        part.all_variants = False
        for variant in part.variants:
            variant["sku"] = part.sku
    part.sku = names[product]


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


def _join(product: ProductRecord, part: ProductRecord, first_row_wins: bool) -> None:
    for name, value in part.fields.items():
        earlier = product.fields.get(name)
        if not earlier:
            product.fields[name] = value
        elif value and not first_row_wins and name_key(str(value)) != name_key(str(earlier)):
            if ruined(part.sku):
                raise BadCell(
                    "sku", f"Different products would be merged. {ruined_cause(part.sku)}"
                )
            raise BadCell(name, f"Row {product.row} has the same SKU, but another {name}.")
    for variant in part.variants:
        twin = next((v for v in product.variants if _identity(v) == _identity(variant)), None)
        if twin is None:
            product.variants.append(variant)
            continue
        for name in ("stock", "price"):
            if twin.get(name) is None and name in variant:
                twin[name] = variant[name]
            elif variant.get(name) not in (None, twin.get(name)):
                raise BadCell(
                    name, f"An earlier row gives the same variant of {part.sku} another {name}."
                )
    if len(product.variants) > limits.VARIANTS:
        raise BadCell("sku", f"{part.sku} has more than {limits.VARIANTS:,} variants.")
    for attribute, values in part.tags.items():
        add_tag(product, attribute, *values)
    if part.keywords is not None:
        product.keywords = list(dict.fromkeys((product.keywords or []) + part.keywords))
    if part.pictures is not None:
        product.pictures = (product.pictures or []) + part.pictures
    product.all_variants |= part.all_variants
    product.partial &= part.partial


def _identity(variant: Fields) -> tuple[str, ...]:
    return (*(name_key(variant.get(name, "")) for name in OPTION_FIELDS), variant.get("sku", ""))


def _note(table: Table, records: list[ProductRecord]) -> None:
    statuses = Counter(record.fields.get("status") for record in records)
    if statuses["draft"] or statuses["archived"]:
        table.note(
            f"{count_of(statuses['draft'], 'draft')} and "
            f"{count_of(statuses['archived'], 'archived product')} are kept, "
            "but are not offered to members or taggers."
        )
    if blank := sum(record.fields.get("category") == "" for record in records):
        table.note(
            f"{count_of(blank, 'product', HAS)} no category. Assign one in bulk under Catalogue."
        )
    currency = shop.current().currency
    if others := table.seen["currency"] - {currency}:
        table.note(
            f"Prices are in {', '.join(sorted(others))}, but the shop's currency is {currency}. "
            "They are not converted: change the currency under Settings."
        )
