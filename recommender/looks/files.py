"""The `outfits` file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from catalog.files import skus
from catalog.products import AllSkus
from recommender.looks.models import Outfit
from recommender.looks.outfits import PIECES, changed, named
from stylespace.core import bulk
from stylespace.core.models import Role
from stylespace.core.plurals import count_of
from stylespace.core.tables.kinds import ExportKind, ImportKind
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import BadCell, Layout, Row, Table


class Listed(NamedTuple):
    row: int
    name: str
    products: set[int]


def _read(table: Table) -> list[Listed]:
    products, outfits = skus.Skus(), dict[str, Listed]()

    def read(row: Row) -> None:
        name, product = row.code("outfit", (Outfit, "name")), products.read(row)
        own = outfits.setdefault(name, Listed(row.number, name, set())).products
        if len(own) == PIECES and product not in own:
            raise BadCell("outfit", f"“{name}” has more than {PIECES} pieces.")
        own.add(product)

    table.read_each(read)
    if lone := sum(len(outfit.products) == 1 for outfit in outfits.values()):
        table.note(f"Kept, though one piece alone teaches nothing: {count_of(lone, 'outfit')}.")
    return list(outfits.values())


def _apply(records: Sequence[Listed], table: Table, write: bool) -> Counter[Outcome]:
    """The file's pieces replace those of an outfit with the same name."""
    known = Outfit.objects.in_bulk([record.name for record in records], field_name="name")
    outcomes, altered = Counter[Outcome](), []
    for _, name, products in records:
        outfit = known.get(name) or Outfit(name=name, products=())
        before = set() if outfit.removed else set(outfit.products)
        if before == products:
            outcomes[Outcome.UNCHANGED] += 1
            continue
        outcomes[Outcome.CHANGED if before else Outcome.NEW] += 1
        if before and not write:
            added = count_of(len(products - before), "piece")
            change = f"{added} added, {len(before - products)} taken out"
            table.report.add_change(name, [change], ["piece of an outfit"] * len(before - products))
        outfit.products, outfit.removed = tuple(products), False
        altered.append(outfit)
    if write and altered:
        bulk.save(Outfit, altered)
        changed()
    return outcomes


def rows(outfits: QuerySet[Outfit]) -> Iterator[tuple[str, str]]:
    codes = AllSkus()
    for name, products in outfits.order_by("pk").values_list("name", "products").iterator(5_000):
        yield from ((name, sku) for sku in sorted(codes[pk] for pk in products))


_COLUMNS = {"outfit": "outfit|outfit id|look|look id|set", "sku": skus.HEADINGS}
IMPORT: ImportKind[Listed] = ImportKind(
    "outfits",
    "pieces that are worn together",
    [Layout("Outfits", _COLUMNS, [*_COLUMNS], _read)],
    _apply,
)
EXPORT = ExportKind(
    "outfits",
    "every outfit's pieces",
    [*_COLUMNS],
    lambda wanted: rows(named("")),
    roles=[Role.STYLIST],
)
