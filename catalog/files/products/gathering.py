"""Joining a file's rows into products, whatever its layout."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from catalog.files.products.records import Fields, ProductRecord, add_tag
from catalog.files.skus import Skus, ruined_cause
from catalog.products import OPTION_FIELDS
from stylespace.core import limits, shop
from stylespace.core.names import name_key
from stylespace.core.plurals import HAS, count_of
from stylespace.core.tables.table import BadCell, Row, Table, ruined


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
    if part.photos is not None:
        product.photos = (product.photos or []) + part.photos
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
