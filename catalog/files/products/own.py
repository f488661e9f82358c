"""Stylespace's own product columns."""

from collections.abc import Callable
from functools import partial
from typing import Any

from catalog.files import lists, skus
from catalog.files.products import records
from catalog.files.products.exporting import HEADER
from catalog.files.products.gathering import gather
from catalog.files.products.records import ProductRecord
from catalog.taxonomy.index import NONE
from stylespace.core.tables.table import BadCell, Layout, Row, Table

STATUSES = {status: status for status in ("active", "draft", "archived")}


_Readers = dict[str, Callable[[Row, str], Any]]
_PRODUCT: _Readers = {
    **dict.fromkeys(("title", "category", "brand"), Row.name),
    **dict.fromkeys(("description", "composition"), Row.text),
    "status": partial(Row.choice, meanings=STATUSES),
    "listed_at": Row.moment,
}
_VARIANT: _Readers = {
    **dict.fromkeys(("colour", "options"), Row.name),
    "size": records.read_size,
    "stock": records.read_stock,
    "price": records.read_price,
}


def _read(row: Row, record: ProductRecord) -> None:
    _refuse_remarks(row, record.sku)
    record.fields = {name: _PRODUCT[name](row, name) for name in row.places if name in _PRODUCT}
    variant = {name: _VARIANT[name](row, name) for name in row.places if name in _VARIANT}
    if row.has("variant_sku"):
        variant["sku"] = row.name("variant_sku")
    record.variants = [variant]
    record.photos = records.read_photos(row, "image")
    tags = lists.read_tags(row, "tags") if row.has("tags") else []
    # A cell of free tags alone says nothing of attributes.
    record.all_tags = row.has("tags") and (not tags or any(attribute for attribute, _ in tags))
    if row.has("keywords"):
        record.keywords = lists.read_list(row, "keywords")
    for attribute, value in tags:
        if attribute:
            records.add_tag(record, attribute, *([] if value.lower() in ("", NONE) else [value]))
        else:
            record.keywords = (record.keywords or []) + lists.checked("tags", value.split(","))
            row.table.note("Tags that are not written as “Attribute: value” are kept as keywords.")


def _refuse_remarks(row: Row, sku: str) -> None:
    """A footer must not become a product."""
    wordy = (" " in sku or sku[0] == "#") and len(row.table.places) > 1
    if wordy and sum(bool(cell.strip()) for cell in row.cells) == 1:
        raise BadCell("sku", f"“{sku[:40]}” looks like a note. Delete the row.")


def _read_all(table: Table) -> list[ProductRecord]:
    products = gather(table, skus.read_sku, _read)
    exported = all(map(table.has, HEADER))
    for product in products:
        product.exported = exported
    return products


LAYOUT = Layout(
    "Stylespace products",
    {
        "sku": skus.HEADINGS.replace("|product|handle", "|id"),
        "title": "title|name|product name|product title",
        "category": "category|product type|type",
        "brand": "brand|vendor|designer",
        "description": "description",
        "composition": "composition|material|materials",
        "price": "price|retail price",
        "tags": "tags",
        "image": "image|images|photo|photos|image url|photo url",
        "status": "status",
        "listed_at": "listed_at|listed|date listed|created at",
        "size": "size",
        "colour": "colour|color",
        "options": "options",
        "variant_sku": "variant_sku",
        "stock": "stock|quantity|qty|inventory|stock on hand|on hand|in stock|available",
        "keywords": "keywords",
    },
    ["sku"],
    _read_all,
)
