"""Making, changing and removing outfits, and the `outfits` file."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from catalog.files import skus
from catalog.products import AllSkus
from recommender.looks.models import Outfit
from recommender.looks.ready import LOOKS
from stylespace.core import bulk, stamps
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.models import Role, User
from stylespace.core.names import tidy
from stylespace.core.tables.kinds import ExportKind, ImportKind
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import BadCell, Layout, Row, Table
from stylespace.core.turns import take_turn

PIECES = 100


def named(text: str, removed: bool = False) -> QuerySet[Outfit]:
    """Those with this text in their name, the newest first."""
    found = Outfit.objects.filter(name__icontains=text.strip(), removed=removed)
    return found.select_related("stylist").order_by("-pk")


def _changed() -> None:
    stamps.renew(LOOKS)
    want(LOOKS)


@transaction.atomic
def save(outfit: Outfit, name: str, products: Collection[int], stylist: User) -> Outfit:
    take_turn()
    outfit.name, outfit.products = tidy(name), tuple(sorted(set(products)))
    if not 2 <= len(outfit.products) <= PIECES:
        raise Refused(f"An outfit has from 2 to {PIECES} pieces.")
    if not outfit.name:
        raise Refused("Give the outfit a name.")
    if twin := Outfit.objects.filter(name=outfit.name).exclude(pk=outfit.pk).first():
        raise Refused(
            f"{'A removed' if twin.removed else 'Another'} outfit is called “{twin.name}”."
        )
    outfit.stylist_id = stylist.pk
    outfit.save(update_fields=["name", "products", "stylist"] if outfit.pk else None)
    _changed()
    return outfit


@transaction.atomic
def set_removed(outfit: Outfit, removed: bool) -> None:
    outfit.removed = removed
    outfit.save(update_fields=["removed"])
    _changed()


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
        table.note(f"{lone:,} outfit(s) have only one piece. They are kept, but teach nothing.")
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
            change = f"{len(products - before)} piece(s) added, {len(before - products)} taken out"
            table.report.add_change(name, [change], ["piece of an outfit"] * len(before - products))
        outfit.products, outfit.removed = tuple(products), False
        altered.append(outfit)
    if write and altered:
        bulk.save(Outfit, altered)
        _changed()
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
