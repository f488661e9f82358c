"""Finding the products that another kind of file names."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from catalog.models import Product, Variant
from stylespace.core.errors import Refused
from stylespace.core.tables.table import BadCell, Row, ruined

HEADINGS = "sku|product sku|product id|product code|item number|item id|product|handle"


def read_sku(row: Row) -> str:
    return row.code("sku", (Product, "sku"))


def ruined_cause(sku: str) -> str:
    return (
        f"A spreadsheet has turned this code into the number {sku}, and lost its last digits. "
        "Export the file again, and keep that column as text."
    )


class Skus:
    """A variant's own SKU, or another case, also finds a product if it fits only one."""

    def __init__(self) -> None:
        self.exact = dict(Product.objects.values_list("sku", "pk"))

    @cached_property
    def _folded(self) -> dict[str, int | None]:
        return _unique((sku.casefold(), pk) for sku, pk in self.exact.items())

    @cached_property
    def by_variant(self) -> dict[str, int | None]:
        return _unique(Variant.objects.exclude(sku="").values_list("sku", "product"))

    @cached_property
    def _unpadded(self) -> dict[str, str]:
        return {sku.lstrip("0"): sku for sku in self.exact if sku.startswith("0")}

    def find(self, sku: str) -> int | None:
        return self.exact.get(sku) or self._folded.get(sku.casefold()) or self.by_variant.get(sku)

    def refuse_unpadded(self, sku: str) -> None:
        if padded := self._unpadded.get(sku):
            raise BadCell(
                "sku", f"“{sku}” looks like {padded}, less zeros that a spreadsheet dropped."
            )

    def read(self, row: Row) -> int:
        sku = read_sku(row)
        if ruined(sku) and sku not in self.exact:
            raise BadCell("sku", ruined_cause(sku))
        if pk := self.find(sku):
            return pk
        self.refuse_unpadded(sku)
        raise BadCell("sku", f"{unknown(sku)} Import the products first.")


def find_all(skus: set[str]) -> dict[str, int]:
    """For up to a chunk of SKUs. Unknown ones are left out."""
    found = dict(Product.objects.filter(sku__in=skus).values_list("sku", "pk"))
    if missing := skus - found.keys():
        loosely = Skus()
        found |= {sku: pk for sku in missing if (pk := loosely.find(sku))}
    return found


def find_each(skus: Sequence[str]) -> list[int]:
    found = find_all(set(skus))
    if missing := [sku for sku in skus if sku not in found]:
        raise Refused(unknown(missing[0]))
    return [found[sku] for sku in skus]


def find_one(sku: str) -> int:
    return find_each([sku])[0]


def unknown(sku: str) -> str:
    return f"No product has the SKU “{sku}”."


def _unique(pairs: Iterable[tuple[str, int]]) -> dict[str, int | None]:
    found: dict[str, int | None] = {}
    for key, pk in pairs:
        found[key] = pk if found.get(key, pk) == pk else None
    return found
