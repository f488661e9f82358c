"""Products in our own form, a row for each variant."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from catalog.files import lists
from catalog.models import Photo, Product, Tag, Variant
from catalog.tags import ProductKeyword
from catalog.taxonomy import index
from stylespace.core.bulk import chunks, grouped
from stylespace.core.tables.kinds import Wanted

HEADER = (
    *("sku", "title", "category", "brand", "description", "composition", "price", "tags", "image"),
    *("status", "listed_at", "size", "colour", "options", "variant_sku", "stock", "keywords"),
)


def rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    return rows_of(pk for _, pk in wanted.among(Product.objects.values_list("sku", "pk")))


def rows_of(ids: Iterable[int]) -> Iterator[tuple[Any, ...]]:
    for chunk in chunks(ids):
        products = Product.objects.defer("search").in_bulk(chunk)
        variants = _group(
            Variant.objects.all(), chunk, "size", "colour", "options", "sku", "stock", "price"
        )
        photos = _group(Photo.objects.exclude(source="").order_by("position"), chunk, "source")
        keywords = _group(ProductKeyword.objects.all(), chunk, "keyword__key", "keyword__name")
        tags = _group(Tag.objects.all(), chunk, "value")
        taxonomy = index.current()
        for pk in chunk:
            product = products[pk]
            category = taxonomy.category(product.category_id).name if product.category_id else ""
            values = (taxonomy.all_values[value] for (value,) in tags[pk])
            tag_cell = lists.join_tags(sorted((v.attribute.name, v.name) for v in values))
            image = " | ".join(source for (source,) in photos[pk])
            keyword_cell = lists.join_list(name for _, name in sorted(keywords[pk]))
            for *variant, price in variants[pk]:
                yield (
                    *(product.sku, product.title, category, product.brand, product.description),
                    *(product.composition, product.price if price is None else price, tag_cell),
                    *(image, product.status, product.listed_at, *variant, keyword_cell),
                )


def _group(found: QuerySet[Any], products: list[int], *columns: str) -> dict[int, list[Any]]:
    return grouped(found.filter(product__in=products), "product", *columns)
