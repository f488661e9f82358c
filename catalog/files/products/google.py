"""Google Merchant feeds, as RSS, Atom or a table."""

import io
import re
from collections import defaultdict

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from catalog.files.products import records
from catalog.files.products.gathering import gather
from catalog.files.products.records import ProductRecord
from catalog.files.skus import read_sku
from catalog.models import Product
from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.tables.reading import check_rows
from stylespace.core.tables.table import Layout, Row, Source, Table

_AVAILABLE = {"in-stock": True, "limited-availability": True} | dict.fromkeys(
    ["out-of-stock", "preorder", "backorder"], False
)


def unpack(data: bytes) -> Source | None:
    """An XML feed as a table with a row for each item."""
    if not re.match(rb"[\xef\xbb\xbf\xff\xfe\0\s]*<", data):
        return None
    check_rows(data.count(b"<item>") + data.count(b"<entry>"))
    items, depth = [], 0
    try:
        for event, element in iterparse(io.BytesIO(data.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.XML_DEPTH:
                raise Refused(f"The XML is nested more than {limits.XML_DEPTH} deep.")
            if event == "end" and element.tag.rpartition("}")[2] in ("item", "entry"):
                item = defaultdict(list)
                # Google's own elements outrank the plain RSS or Atom ones of the same name.
                for child in sorted(element, key=lambda child: "google" not in child.tag):
                    item[child.tag.rpartition("}")[2]].append("".join(child.itertext()).strip())
                items.append(item)
                check_rows(len(items))
                element.clear()
    except (ParseError, LookupError, ValueError, DefusedXmlException) as error:
        raise Refused(f"It is not XML that can be read ({error}).") from None
    if not items:
        raise Refused("The XML holds no <item> or <entry>, so it is not a product feed.")
    header = list(dict.fromkeys(["availability", *(name for item in items for name in item)]))
    header = header[: limits.COLUMNS]
    rows = [
        ["\n".join(item.get(name, ())[: None if "image" in name else 1]) for name in header]
        for item in items
    ]
    return lambda: [header, *rows]


def _sku(row: Row) -> str:
    return row.code("item group", (Product, "sku"), required=False) or read_sku(row)


def _read(row: Row, record: ProductRecord) -> None:
    table = row.table
    record.fields = records.present(
        row,
        title=row.name,
        brand=row.name,
        composition=row.text,
        description=lambda name: records.read_html(row, name),
    )
    if table.has("category", "fallback category"):
        first_type = records.leaf(row.text("category").partition(",")[0])  # It may list five.
        record.fields["category"] = first_type or records.leaf(row.name("fallback category"))
    variant = records.present(row, size=lambda name: records.read_size(row, name), colour=row.name)
    variant["sku"] = row.name("sku") if row.name("item group") else ""
    if table.has("price"):
        variant["price"] = records.read_selling_price(row, "sale dates")
    if (available := row.choice("availability", _AVAILABLE)) and not table.has("stock"):
        variant[records.AVAILABLE] = True
    elif available is not None or row.raw("stock"):
        variant["stock"] = 0 if available is False else row.whole("stock")
    record.variants, record.all_variants = [variant], True
    record.photos = records.read_photos(row, "image", "more images")
    if row.name("tag: Pattern") and not row.name("item group"):
        records.add_tag(record, "Pattern", row.name("tag: Pattern"))
    if row.name("item group"):
        table.seen["groups"].add(record.sku)


def _read_all(table: Table) -> list[ProductRecord]:
    return gather(table, _sku, _read, lambda sku: sku in table.seen["groups"])


LAYOUT = Layout(
    "Google Merchant feed",
    {
        "sku": "id",
        "item group": "item_group_id",
        "title": "title",
        "description": "description|summary",
        "category": "product_type",
        "fallback category": "google_product_category",
        "brand": "brand",
        "composition": "material",
        "price": "price",
        "sale price": "sale_price",
        "sale dates": "sale_price_effective_date",
        "availability": "availability",
        "stock": "quantity|sell_on_google_quantity",
        "size": "size",
        "colour": "color|colour",
        "tag: Pattern": "pattern",
        "image": "image_link",
        "more images": "additional_image_link",
    },
    ["sku"],
    _read_all,
    marks=["availability", "image", "item group"],
)
