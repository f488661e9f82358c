"""Creating, editing and archiving products, and the figures that follow from their variants."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog import changes, signals
from catalog.models import Product, Variant
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core.bulk import chunks
from stylespace.core.errors import Refused, fingerprint
from stylespace.core.models import User
from stylespace.core.names import name_key, words
from stylespace.core.turns import take_turn

OPTION_FIELDS = ("size", "colour", "options")


@lru_cache(maxsize=1_000)
def plain_size(size: str) -> str:
    """“7”, “size-7” and “Size 7” are one size. Shopify's handle for 7.5 is “size-7-5”."""
    size = re.sub(r"^size-(\d+)-(5|25|75)$", r"\1.\2", size)
    size = re.sub(r"^(?:ring[- ])?size(?:[-_:. ]+|(?=\d))(?=.)", "", size, flags=re.IGNORECASE)
    size = re.sub(r"^(\d+)(?: 1/2| ?½)$", r"\1.5", size)
    if re.fullmatch(r"\d+[.,]\d{1,2}", size):
        return size.replace(",", ".").rstrip("0").rstrip(".")
    return size.upper() if re.fullmatch(r"(\d?x*[sl]|m)", size, re.IGNORECASE) else size


def variant_key(variant: Variant) -> tuple[str, ...]:
    return tuple(name_key(getattr(variant, field)) for field in OPTION_FIELDS)


def derive(product: Product, variants: Sequence[Variant], keywords: Iterable[str]) -> None:
    """Sets what follows from the variants. Where prices differ, each keeps its own."""
    prices = [product.price_of(variant) for variant in variants]
    product.price = min((price for price in prices if price is not None), default=None)
    prices = [product.price if price is None else price for price in prices]
    for variant, price in zip(variants, prices, strict=True):
        variant.price = price if len(set(prices)) > 1 else None
    product.in_stock = any(variant.available for variant in variants)
    texts = [product.sku, product.title, product.brand, product.composition, product.description]
    texts += [*keywords, *(f"{variant.sku} {variant.colour}" for variant in variants)]
    product.search = " " + " ".join(sorted(set(words(" ".join(texts)))))


def save(product: Product, variants: Sequence[Variant], category: str) -> Product:
    """Saves a product with exactly these variants."""
    variants = list(variants) or [Variant()]
    for variant in variants:
        variant.size = plain_size(variant.size)
    if len({(variant_key(variant), variant.sku) for variant in variants}) < len(variants):
        raise Refused("Two variants have the same size, colour and options.")
    try:
        with transaction.atomic():
            take_turn()
            taxonomy = GrowingTaxonomy()
            category_id = taxonomy.need_category(category).pk if category else None
            moved = category_id != product.category_id
            product.category_id = category_id
            product.category_chosen = bool(category) and (moved or product.category_chosen)
            if new := product.pk is None:
                product.listed_at = timezone.now()
            keywords = [] if new else product.keywords.values_list("name", flat=True)
            derive(product, variants, keywords)
            product.save()
            dropped = product.variants.exclude(pk__in=[v.pk for v in variants if v.pk])
            if dropped.filter(out__gt=0).exists():
                raise Refused("A variant that is in a box cannot be deleted until it is back.")
            dropped.delete()
            counted = dict(product.variants.values_list("pk", "stock"))
            for variant in variants:
                variant.product = product
                if variant.stock != counted.get(variant.pk):
                    variant.stale_stock = None
                variant.save()
            taxonomy.announce()
            signals.products_changed([product.pk])
            if moved or new:
                signals.tags_changed([product.pk])
    except IntegrityError:
        raise Refused(f"Another product has the SKU {product.sku}.") from None
    return product


def seen(product: Product) -> str:
    """What an edit carries, to find out whether the product has changed since it was read."""
    return fingerprint(product, *product.variants.all())


def set_status(products: Sequence[int], status: str, user: User | None) -> str:
    description = f"Set {named(products)} to {status}"
    with changes.recording(user, description) as edit:
        for chunk in chunks(products):
            edit.set(Product.objects.filter(pk__in=chunk), status=status)
    return description


def named(products: Sequence[int]) -> str:
    only = Product.objects.filter(pk=products[0]).first() if len(products) == 1 else None
    return str(only or f"{len(products):,} products")


def in_order(ids: Sequence[int]) -> list[Product]:
    """These products, with what their tiles show."""
    found = for_tiles(Product.objects.all()).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def skus_of(ids: Iterable[int]) -> dict[int, str]:
    rows = Product.objects.values_list("pk", "sku")
    return {pk: sku for chunk in chunks(set(ids)) for pk, sku in rows.filter(pk__in=chunk)}


class AllSkus(dict[int, str]):
    """Every product's SKU by its id, even of one that is added during a long export."""

    def __init__(self) -> None:
        super().__init__(Product.objects.values_list("pk", "sku"))

    def __missing__(self, pk: int) -> str:
        return Product.objects.get(pk=pk).sku


def for_tiles(products: QuerySet[Product]) -> QuerySet[Product]:
    return products.defer("description", "composition", "search")
