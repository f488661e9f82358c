"""Finding the products that another kind of file names."""

from catalog.models import Product
from stylespace.core.tables.table import BadCell, Row, ruined

HEADINGS = "sku|product sku|product id|product code|item number|item id|product|handle"


def ruined_cause(sku: str) -> str:
    return (
        f"A spreadsheet has turned this code into the number {sku}, and lost its last digits. "
        "Export the file again, and keep that column as text."
    )


class Skus:
    """Case matters only where two products differ by nothing else."""

    def __init__(self) -> None:
        self.exact = dict(Product.objects.values_list("sku", "pk"))
        self.folded: dict[str, int | None] = {}
        for sku, pk in self.exact.items():
            self.folded[sku.casefold()] = None if sku.casefold() in self.folded else pk

    def find(self, sku: str) -> int | None:
        return self.exact.get(sku) or self.folded.get(sku.casefold())

    def read(self, row: Row) -> int:
        sku = row.name("sku", required=True)
        if ruined(sku) and sku not in self.exact:
            raise BadCell("sku", ruined_cause(sku))
        if pk := self.find(sku):
            return pk
        raise BadCell("sku", f"No product has the SKU “{sku}”. Import the products first.")
