"""The `tags` export."""

from collections.abc import Iterator
from typing import Any

from catalog.models import Answer, Product, Source, Tag
from catalog.taxonomy import index
from stylespace.core.bulk import chunks
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, Wanted


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    products = wanted.among(Product.objects.values_list("sku", "pk"))
    for chunk in chunks(products):
        skus = {pk: sku for sku, pk in chunk}
        answers = Answer.objects.filter(product__in=skus).order_by("source")
        columns = ("product", "attribute", "source", "values", "confidence", "disputed")
        winners = {row[:2]: row[2:] for row in answers.values_list(*columns)}
        tags = list(Tag.objects.filter(product__in=skus).values_list("product", "value", "source"))
        taxonomy, rows = index.current(), []
        for product, pk, source in tags:
            value = taxonomy.all_values[pk]
            won, _, confidence, disputed = winners.get(
                (product, value.attribute_id), (0, (), 1.0, False)
            )
            figures = (confidence, disputed) if won == source else (1.0, False)
            rows.append((skus[product], value.attribute.name, value.name, source, *figures))
        for (product, pk), (source, values, confidence, disputed) in winners.items():
            if disputed and not values and not taxonomy.attribute(pk).retired:
                name = taxonomy.attribute(pk).name
                rows.append((skus[product], name, index.NONE, source, confidence, True))
        for *tag, source, confidence, disputed in sorted(rows):
            yield *tag, Source(source).label, confidence, "disputed" if disputed else "accepted"


EXPORT = ExportKind(
    "tags",
    "each accepted tag and where it came from",
    ("sku", "attribute", "value", "source", "confidence", "status"),
    _rows,
    listed="sku",
    roles=[Role.STYLIST],
    needs=["tags", "consensus"],
)
