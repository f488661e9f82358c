"""Matching a file's variant rows with the variants that a product already has."""

from collections import defaultdict
from collections.abc import Container
from decimal import Decimal

from catalog.files.products.records import AVAILABLE, Fields, ProductRecord
from catalog.models import Product, Variant
from catalog.products import OPTION_FIELDS, variant_key
from stylespace.core.bulk import blank
from stylespace.core.names import name_key
from stylespace.core.tables.table import BadCell


def match(record: ProductRecord, product: Product, stored: list[Variant]) -> list[Variant]:
    """The product's variants once the file is applied, each with its full price."""
    for variant in stored:
        variant.price = product.price_of(variant)
    usual_price, product.price = product.price, None
    rows, first_price = _without_bare_row(record.variants)
    if first_price is not None and (usual_price is None or not any(map(_is_real, stored))):
        usual_price = first_price
    if not rows:
        return stored or [blank(Variant)]
    if len(rows) == 1 and not _names_a_variant(rows[0]) and not record.all_variants:
        return _apply_to_all(
            rows[0], stored or [blank(Variant, price=usual_price)], record.exported
        )
    # A product's stand-in variant gives way to the first real one.
    stand_in = stored[0] if len(stored) == 1 and not _is_real(stored[0]) else None
    free = _Unmatched(stored, [name for name in OPTION_FIELDS if name in rows[0]])
    found = [free.take(row, same_sku=True) for row in rows]
    listed = []
    for row, known in zip(rows, found, strict=True):
        known = known or free.take(row, same_sku=False) or _renamed(row, rows, stored, free)
        if known is None and stand_in and free.remove(stand_in):
            known = stand_in
        listed.append(_fill(known or blank(Variant, price=usual_price), row, record.exported))
    if not record.all_variants:
        return stored + [variant for variant in listed if variant.pk is None]
    lent = [variant for variant in stored if variant.out and variant not in listed]
    return listed + [_fill(variant, {"stock": 0}) for variant in lent]  # Until they are back.


def _is_real(variant: Variant) -> bool:
    return any(variant_key(variant))


def _renamed(
    row: Fields, rows: list[Fields], stored: list[Variant], free: "_Unmatched"
) -> Variant | None:
    """The variant whose options have changed, if its SKU is its own in both file and shop."""
    same = [variant for variant in stored if variant.sku and variant.sku == row.get("sku")]
    alone = len(same) == 1 and sum(other.get("sku") == row["sku"] for other in rows) == 1
    return same[0] if alone and free.remove(same[0]) else None


def _names_a_variant(row: Fields) -> bool:
    return any(map(row.get, (*OPTION_FIELDS, "sku")))


def _without_bare_row(rows: list[Fields]) -> tuple[list[Fields], Decimal | None]:
    """Beside real variants, a row with no options or stock only gives the product's price."""
    if len(rows) == 1:
        return rows, rows[0].get("price")
    real = [row for row in rows if _names_a_variant(row) or row.get("stock") is not None]
    prices = [row["price"] for row in rows if row.get("price") is not None]
    # A price left out beside others is not cleared. A new variant takes the first one given.
    kept = [
        {k: v for k, v in row.items() if k != "price" or v is not None or not prices}
        for row in real or rows
    ]
    return kept, next(iter(prices), None)


def _apply_to_all(row: Fields, variants: list[Variant], exported: bool) -> list[Variant]:
    if len(variants) > 1 and row.get("stock") is not None:
        raise BadCell(
            "stock", f"The product has {len(variants)} variants. Say which has this stock."
        )
    shared = ("price", "stock", AVAILABLE) if len(variants) == 1 else ("price",)
    return [
        _fill(variant, {name: row[name] for name in shared if name in row}, exported)
        for variant in variants
    ]


def lags(variant: Variant, figures: Container[int | None]) -> bool:
    """Whether one is still the figure from before units were bought or written off here."""
    return variant.stale_stock is not None and variant.stale_stock in figures


def _fill(variant: Variant, row: Fields, exported: bool = False) -> Variant:
    for name, value in row.items():
        if name == AVAILABLE:  # It ends an earlier “sold out”, and leaves a count alone.
            if variant.stock == 0 and variant.stale_stock is None:
                variant.stock = None
            continue
        if name == "stock" and variant.stale_stock is not None:
            if lags(variant, [value]) or (exported and value == variant.stock):
                continue
            variant.stale_stock = None
        if name not in OPTION_FIELDS or name_key(value) != name_key(getattr(variant, name)):
            setattr(variant, name, value)
    return variant


class _Unmatched:
    """Stored variants by the options that the file has columns for."""

    def __init__(self, variants: list[Variant], columns: list[str]) -> None:
        self.columns = columns
        self.groups: dict[tuple[str, ...], list[Variant]] = defaultdict(list)
        for variant in variants:
            self.groups[self._key(vars(variant))].append(variant)

    def _key(self, fields: Fields) -> tuple[str, ...]:
        return tuple(name_key(fields.get(name, "")) for name in self.columns)

    def take(self, row: Fields, same_sku: bool) -> Variant | None:
        fitting = self.groups[self._key(row)]
        if same_sku:
            fitting = [variant for variant in fitting if variant.sku == row.get("sku")]
            if len(fitting) > 1:
                return None
        elif row.get("sku") and not any(self._key(row)):  # Only its SKU tells it apart.
            fitting = [variant for variant in fitting if variant.sku in ("", row["sku"])]
        if len({variant_key(variant) for variant in fitting}) > 1:
            raise BadCell(
                "sku", "The row fits several variants. Give their size, colour and options."
            )
        chosen = fitting[0] if fitting else None
        return chosen if chosen and self.remove(chosen) else None

    def remove(self, variant: Variant) -> bool:
        group = self.groups[self._key(vars(variant))]
        if found := variant in group:
            group.remove(variant)
        return found
