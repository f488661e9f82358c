"""WooCommerce's product export, in its English layout."""

import re
from collections import defaultdict
from contextlib import suppress

from django.utils.text import slugify

from catalog.files import lists
from catalog.files.products import records
from catalog.files.products.gathering import gather
from catalog.files.products.records import Fields, ProductRecord
from catalog.files.skus import ruined_cause
from stylespace.core.names import name_key, words
from stylespace.core.tables.table import BadCell, Layout, Row, Table, ruined

_ATTRIBUTE = re.compile(r"attribute (\d{1,2}) (name|value)(?: ?s)?")
# 0 is private, -1 a draft and 2 pending review.
_PUBLISHED = {"1": "active", "true": "active"} | dict.fromkeys(["0", "false", "-1", "2"], "draft")
_SHELVES = {"sale", "clearance", "new", "featured", "uncategorized"}
_IN_STOCK = {"1": True, "true": True, "0": False, "false": False, "backorder": False}


def _attribute_column(heading: str) -> str | None:
    found = _ATTRIBUTE.fullmatch(" ".join(words(heading)))
    return f"attribute {found[1]} {found[2]}" if found else None


def _telling(category: str) -> tuple[bool, int]:
    """The deepest says most, unless it is a shelf such as “Sale > Winter”."""
    return not _SHELVES.intersection(words(category)), category.count(">")


def _is_variation(row: Row) -> bool:
    return "variation" in row.raw("kind of row").lower()


def _is_pooled(row: Row) -> bool:
    return row.raw("stock").lower() == "parent"


class _Reader:
    """A variation may come before its parent and name it by id, so the file is skimmed first."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.numbers = [name.split()[1] for name in table.places if name.endswith(" name")]
        self.by_id: dict[str, str] = {}
        self.parents: dict[str, Row] = {}
        self.varied: dict[str, set[str]] = defaultdict(set)
        self.pooled: dict[str, list[int]] = defaultdict(list)
        for row in sorted(table.rows(), key=_is_variation):
            with suppress(BadCell):  # The proper reading reports it.
                sku = self.sku(row)
                if _is_variation(row):
                    self.varied[sku] |= {name_key(name) for name, _ in self._attributes(row)}
                    if _is_pooled(row) and row.raw("status") != "0":
                        self.pooled[sku].append(row.number)
                else:
                    self.by_id[f"id:{row.name('id')}"] = sku
                    self.parents.setdefault(sku, row)

    def sku(self, row: Row) -> str:
        if _is_variation(row):
            parent = row.name("parent", required=True)
            return self.by_id.get(parent, parent)
        by_id = row.name("id") and f"id:{row.name('id')}"
        return row.name("sku") or by_id or slugify(row.name("title")) or row.name("sku", True)

    def read(self, row: Row, record: ProductRecord) -> None:
        if _is_variation(row):
            record.partial = True
            options = [(name, row.name(field)) for name, field in self._attributes(row)]
            named = records.sort_options(options) if self.numbers else {}
            record.variants = [self._variant(row, record.sku) | named | {"sku": row.name("sku")}]
            if record.sku in self.parents:
                record.photos = records.read_photos(row, "image")
            return
        first = self.parents.get(record.sku, row)
        if list(first.cells) != list(row.cells):
            cause = ruined_cause(record.sku) if ruined(record.sku) else ""
            raise BadCell(
                "sku", f"The product in row {first.number} has the same SKU. {cause}".strip()
            )
        self._product(row, record)
        if record.sku in self.varied:
            record.all_variants = bool(self.numbers)
        elif "variable" not in row.raw("kind of row").lower() or row.raw("in stock") == "0":
            record.variants = [self._variant(row, record.sku)]

    def _product(self, row: Row, record: ProductRecord) -> None:
        record.fields = records.present(
            row,
            title=row.name,
            brand=row.name,
            status=lambda name: row.choice(name, _PUBLISHED),
            category=lambda name: records.leaf(
                max(lists.read_commas(row, name), key=_telling, default="")
            ),
        )
        if self.table.has("description", "short description"):
            text = records.read_html(row, "description") or records.read_html(
                row, "short description"
            )
            # WooCommerce writes a line break as the two characters \n, and those two as \\n.
            lines = (line.strip() for line in re.split(r"(?<!\\)\\n", text))
            record.fields["description"] = "\n".join(filter(None, lines)).replace("\\\\n", "\\n")
        if self.table.has("keywords"):
            record.keywords = lists.read_commas(row, "keywords")
        record.photos = records.read_photos(row, "image")
        for name, field in self._attributes(row):
            if name_key(name) not in self.varied.get(record.sku, ()):
                records.add_tag(record, name, *lists.read_commas(row, field))

    def _attributes(self, row: Row) -> list[tuple[str, str]]:
        named = ((row.name(f"attribute {n} name"), f"attribute {n} value") for n in self.numbers)
        return [(name, field) for name, field in named if name]

    def _variant(self, row: Row, sku: str) -> Fields:
        variant: Fields = {}
        if self.table.has("price"):
            variant["price"] = records.read_selling_price(row, "sale starts", "sale ends")
        if self.table.has("stock", "in stock"):
            stock = self._share(row, sku) if _is_pooled(row) else row.whole("stock")
            disabled = _is_variation(row) and row.raw("status") == "0"
            sold_out = row.choice("in stock", _IN_STOCK) is False and (stock or 1) > 0
            if disabled or sold_out:
                variant["stock"] = 0
            elif self.table.has("stock"):
                variant["stock"] = stock
            else:
                variant[records.AVAILABLE] = True
        return variant

    def _share(self, row: Row, sku: str) -> int | None:
        """Giving each variation its parent's whole figure would promise every unit many times."""
        units = self.parents[sku].whole("stock") if sku in self.parents else None
        if units is None:
            return None
        if row.number not in (pool := self.pooled[sku]):
            return 0
        self.table.note("Stock that is counted on a parent is shared out among its variations.")
        return units // len(pool) + (pool.index(row.number) < units % len(pool))


def _read_all(table: Table) -> list[ProductRecord]:
    reader = _Reader(table)
    return gather(table, reader.sku, reader.read)


LAYOUT = Layout(
    "WooCommerce export",
    {
        "id": "ID",
        "kind of row": "Type",
        "sku": "SKU",
        "title": "Name",
        "status": "Published",
        "short description": "Short description",
        "description": "Description",
        "sale starts": "Date sale price starts",
        "sale ends": "Date sale price ends",
        "in stock": "In stock?",
        "stock": "Stock",
        "sale price": "Sale price",
        "price": "Regular price",
        "category": "Categories",
        "keywords": "Tags",
        "brand": "Brands",
        "image": "Images",
        "parent": "Parent",
    },
    ["sku"],
    _read_all,
    marks=["price", "parent", "sale price"],
    open_column=_attribute_column,
)
