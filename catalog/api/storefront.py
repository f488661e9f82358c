"""Products and stock figures that the shop's own site sends."""

from collections.abc import Sequence
from typing import Any

from django.core.validators import URLValidator
from rest_framework import serializers as s

from catalog.browsing.listing import STATUSES
from catalog.files.products import IMPORT
from catalog.files.products.records import ProductRecord
from catalog.files.skus import unknown
from catalog.models import Product
from catalog.products import OPTION_FIELDS
from stylespace.core import limits
from stylespace.core.api.routing import Call, endpoint
from stylespace.core.api.shapes import Shape, name, shape
from stylespace.core.models import Role
from stylespace.core.tables.feeding import feed
from stylespace.core.tables.report import Report
from stylespace.core.tables.table import Table


def _text(**options: Any) -> s.CharField:
    return s.CharField(required=False, allow_blank=True, allow_null=True, **options)


def _stock(**options: Any) -> s.IntegerField:
    return s.IntegerField(allow_null=True, help_text="Units owned. Null is no figure.", **options)


def _rows(title: str, row: Shape) -> Shape:
    return shape(title, rows=s.ListField(child=row(), min_length=1, max_length=limits.LIST_LENGTH))


Named = shape(
    "SentVariant", sku=name(), size=_text(), colour=_text(), options=_text(), variant_sku=_text()
)
ProductRow = shape(
    "SentProduct",
    Named,
    **{field: _text() for field in ("title", "category", "brand", "description", "composition")},
    price=s.DecimalField(None, None, required=False, allow_null=True),
    stock=_stock(required=False),
    status=s.ChoiceField(STATUSES, required=False),
    listed_at=s.DateTimeField(required=False),
    tags=_text(help_text="Metal: Gold; Stone: Opal"),
    keywords=_text(help_text="gift; summer"),
    images=s.ListField(
        child=s.CharField(
            max_length=limits.URL_CHARACTERS, validators=[URLValidator(["http", "https"])]
        ),
        max_length=50,
        required=False,
        help_text="The URLs of all its photos, the main one first.",
    ),
)
Warned = shape("RowWarning", row=s.IntegerField(), column=s.CharField(), cause=s.CharField())
Written = shape(
    "ProductsWritten",
    **{outcome: s.IntegerField() for outcome in ("new", "changed", "unchanged")},
    warnings=Warned(many=True),
)


def _fullest_first(records: Sequence[ProductRecord], table: Table) -> None:
    """Variants are matched on options that a product's first row has: a file's are all alike."""
    for record in records:
        record.variants.sort(key=lambda variant: -len(variant.keys() & set(OPTION_FIELDS)))


def _written(report: Report) -> Report:
    if report.bad:
        rows: Any = {str(row): {column or "sku": [cause]} for row, column, cause in report.problems}
        raise s.ValidationError({"rows": rows})
    return report


@endpoint([Role.STOREFRONT], takes=_rows("SentProducts", ProductRow), gives=Written)
def products(call: Call) -> Report:
    """Adds or updates products, as a products file would. Safe to retry.

    Rows with one `sku` are its variants. A field that is left out stays as it is, and null clears
    it. One bad row means that nothing is written.
    """
    for row in call.typed["rows"]:
        if "images" in row:
            row["image"] = "\n".join(url.replace("|", "%7C") for url in row.pop("images"))
    return _written(feed(IMPORT, call.typed["rows"], _fullest_first))


def _refuse_unknown(records: Sequence[ProductRecord], table: Table) -> None:
    _fullest_first(records, table)
    known = Product.objects.only("sku").in_bulk([r.sku for r in records], field_name="sku")
    for record in records:
        if record.sku not in known:
            table.refuse(record.row, "sku", unknown(record.sku))


@endpoint(
    [Role.STOREFRONT],
    takes=_rows("SentStock", shape("StockFigure", Named, stock=_stock())),
    gives=Written,
)
def stock(call: Call) -> Report:
    """Sets stock figures. Safe to retry. One bad row means that nothing is written.

    `sku` is a variant's own, or a product's together with the options that tell which variant.
    """
    return _written(feed(IMPORT, call.typed["rows"], _refuse_unknown))
