"""Matching a file's variant rows with the variants that a product already has."""

from collections import defaultdict

from catalog.files.products.records import Fields, ProductRecord
from catalog.models import Product, Variant
from catalog.products import OPTION_FIELDS, variant_key
from stylespace.core.names import name_key
from stylespace.core.tables.table import BadCell


def match(record: ProductRecord, product: Product, stored: list[Variant]) -> list[Variant]:
    """The product's variants once the file is applied, each with its full price."""
    for variant in stored:
        variant.price = product.price if variant.price is None else variant.price
    usual_price, product.price = product.price, None
    rows = _without_bare_row(record.variants)
    if not rows:
        return stored or [Variant()]
    if len(rows) == 1 and not _names_a_variant(rows[0]) and not record.all_variants:
        return _apply_to_all(rows[0], stored or [Variant()])
    # A product's stand-in variant gives way to the first real one.
    stand_in = stored[0] if len(stored) == 1 and not any(variant_key(stored[0])) else None
    free = _Unmatched(stored, [name for name in OPTION_FIELDS if name in rows[0]])
    found = [free.take(row, same_sku=True) for row in rows]
    listed = []
    for row, known in zip(rows, found, strict=True):
        known = known or free.take(row, same_sku=False)
        if known is None and stand_in and free.remove(stand_in):
            known = stand_in
        listed.append(_fill(known or Variant(price=usual_price), row))
    return listed if record.all_variants else stored + [v for v in listed if v.pk is None]


def _names_a_variant(row: Fields) -> bool:
    return any(row.get(name) for name in (*OPTION_FIELDS, "sku"))


def _without_bare_row(rows: list[Fields]) -> list[Fields]:
    """Beside real variants, a row with no options or stock only gives the product's price."""
    real = [row for row in rows if _names_a_variant(row) or row.get("stock") is not None]
    prices = [row["price"] for row in rows if row.get("price") is not None]
    for row in rows:
        if prices and row.get("price") is None:
            row["price"] = prices[0]
    return real or rows


def _apply_to_all(row: Fields, variants: list[Variant]) -> list[Variant]:
    if len(variants) > 1 and row.get("stock") is not None:
        raise BadCell(
            "stock", f"The product has {len(variants)} variants. Say which has this stock."
        )
    shared = ("price", "stock") if len(variants) == 1 else ("price",)
    return [
        _fill(variant, {name: row[name] for name in shared if name in row}) for variant in variants
    ]


def _fill(variant: Variant, row: Fields) -> Variant:
    for name, value in row.items():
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
