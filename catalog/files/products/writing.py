"""Comparing a file's products with the shop's, and writing what differs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from catalog import photos, signals, tags
from catalog.files.products import differences, pictures, variants
from catalog.files.products.differences import States, state, states
from catalog.files.products.records import Picture, ProductRecord
from catalog.files.skus import ruined_cause
from catalog.models import (
    Answer,
    Attribute,
    GuessedCategory,
    Keyword,
    Photo,
    Product,
    Source,
    Tag,
    Variant,
)
from catalog.products import derive
from catalog.tags import Given, ProductKeyword
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core import bulk, stamps
from stylespace.core.errors import Refused
from stylespace.core.names import name_key
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import BadCell, Table, ruined

M = TypeVar("M", bound=Model)


@dataclass
class _Draft:
    """One product as the file would leave it."""

    product: Product
    variants: list[Variant]
    photos: list[Photo]
    keywords: list[str] | None = None  # None where they stay as they are.
    answers: dict[int, Given | None] = field(default_factory=dict)

    def rows(self) -> list[Model]:
        return [self.product, *self.variants, *self.photos]


class _Stored:
    """What the shop holds for a chunk's skus, read in one query for each table."""

    def __init__(self, skus: list[str]) -> None:
        self.products = Product.objects.in_bulk(skus, field_name="sku")
        self.shop_has_products = Product.objects.exists()
        ids = [product.pk for product in self.products.values()]

        def of(rows: QuerySet[Any], *columns: str) -> dict[int, list[Any]]:
            return bulk.grouped(rows.filter(product__in=ids), "product", *columns)

        self.variants, self.photos = of(Variant.objects.all()), of(Photo.objects.all())
        self.keywords = of(ProductKeyword.objects.all(), "keyword__name")
        self.answers = of(Answer.objects.filter(source=Source.IMPORT), "attribute", "values")
        self.tags = of(Tag.objects.all(), "value__attribute", "value")

    @cached_property
    def guessed(self) -> set[tuple[int, int]]:
        rows = GuessedCategory.objects.filter(product__in=self.products.values())
        return set(rows.values_list("product", "category"))


def apply(records: Sequence[ProductRecord], table: Table, write: bool) -> Counter[Outcome]:
    taxonomy, stored = GrowingTaxonomy(write), _Stored([record.sku for record in records])
    outcomes: Counter[Outcome] = Counter()
    drafts: list[_Draft] = []
    before: States = {}
    for record in records:
        product = stored.products.get(record.sku) or Product(sku=record.sku)
        draft = _Draft(product, stored.variants[product.pk], stored.photos[product.pk])
        was = states(row for row in draft.rows() if row.pk)
        try:
            _revise(draft, record, stored, taxonomy, table)
        except BadCell as bad:
            table.refuse(record.row, bad.field, bad.cause)
            continue
        if not write:
            _warn(draft, record, table)
        if states(draft.rows()) == was and draft.keywords is None and not draft.answers:
            outcomes[Outcome.UNCHANGED] += 1
        else:
            outcomes[Outcome.CHANGED if product.pk else Outcome.NEW] += 1
            if product.pk and not write:
                retagged = {
                    taxonomy.attribute(pk).name: given for pk, given in draft.answers.items()
                }
                found = differences.describe(
                    was, draft.rows(), retagged, draft.keywords is not None
                )
                table.report.add_change(record.sku, *found)
            elif not write and stored.shop_has_products and not table.has("title"):
                table.note("The file has no titles, yet it adds new products. Check their SKUs.")
            drafts.append(draft)
            before |= was
    table.report.add_names(taxonomy.added)
    if write and drafts:
        taxonomy.announce()
        _write(drafts, before)
    return outcomes


def _revise(
    draft: _Draft, record: ProductRecord, stored: _Stored, taxonomy: GrowingTaxonomy, table: Table
) -> None:
    product, fields = draft.product, dict(record.fields)
    if record.partial and product.pk is None:
        raise BadCell(
            "sku", f"This row only adds to {record.sku}, which is in neither file nor shop."
        )
    if product.pk and ruined(record.sku) and fields.get("title") != product.title:
        raise BadCell("sku", f"It might overwrite “{product}”. {ruined_cause(record.sku)}")
    draft.variants = variants.match(record, product, draft.variants)
    draft.answers = _answers(record, stored, product.pk, taxonomy)
    if "category" in fields:
        name, filed = fields.pop("category"), product.category_id
        # An empty cell takes back what a file gave, but not a suggestion that filled the gap.
        if name or not filed or (product.pk, filed) not in stored.guessed:
            _categorise(product, name, taxonomy, table)
    for name, value in fields.items():
        if value is not None:  # An empty status or date says nothing.
            setattr(product, name, value)
    if record.pictures is not None:
        staying = draft.photos if record.partial else ()
        listed = [Picture(p.source, p.digest, p.error) for p in staying if p.source]
        draft.photos = pictures.match(listed + record.pictures, draft.photos, table)
    keywords = [name for (name,) in stored.keywords[product.pk]]
    if record.keywords is not None and {*map(name_key, keywords)} != {
        *map(name_key, record.keywords)
    }:
        draft.keywords = keywords = record.keywords
    derive(product, draft.variants, keywords)


def _categorise(product: Product, name: str, taxonomy: GrowingTaxonomy, table: Table) -> None:
    if not product.category_chosen:
        product.category_id = taxonomy.need_category(name).pk if name else None
    elif getattr(taxonomy.find_category(name), "pk", None) != product.category_id:
        table.note("Where a person chose a product's category here, it is kept over the file's.")


def _answers(
    record: ProductRecord, stored: _Stored, product: int, taxonomy: GrowingTaxonomy
) -> dict[int, Given | None]:
    """The imported answers that must change. What taggers decided is another source's."""
    imported, accepted = dict(stored.answers[product]), defaultdict(set)
    for attribute_id, value in stored.tags[product]:
        accepted[attribute_id].add(value)
    said: dict[int, set[int]] = defaultdict(set)
    for name, values in record.tags.items():
        if values or taxonomy.find_attribute(name):
            kind = (
                Attribute.Kind.SEVERAL if name_key(name) in record.several else Attribute.Kind.ONE
            )
            attribute = taxonomy.need_attribute(name, kind, record.scopes.get(name, ()))
            try:
                said[attribute.pk].update(taxonomy.need_answer(attribute, values))
            except Refused as refusal:
                raise BadCell("tags", str(refusal)) from None
    changes: dict[int, Given | None] = {}
    for pk in said.keys() | (imported.keys() if record.all_tags else set()):
        ids, old = tuple(sorted(said[pk])), imported.get(pk, ())
        # Our own export lists the accepted tags, whatever their source, and must change nothing.
        own = {v for v in taxonomy.live(ids) if taxonomy.all_values[v].attribute_id == pk}
        if ids != old and not (own == accepted[pk] and len(own) == len(ids)):
            changes[pk] = Given(ids) if ids else None
    return changes


def _warn(draft: _Draft, record: ProductRecord, table: Table) -> None:
    figures = [row.get("stock") for row in record.variants]
    for variant in draft.variants:
        if variant.stock not in figures and any(variants.lags(variant, n) for n in figures):
            cause = (
                "Pieces were bought or written off here since this figure, so it is passed over."
            )
            table.warn(record.row, "stock", f"{cause} If it is a restock, edit the product.")
    for photo in draft.photos if record.pictures else ():
        if photo.error:
            table.warn(record.row, "image", f"{photo.source}: {photo.error}")


def _write(drafts: list[_Draft], before: States) -> None:
    def save(model: type[M], rows: Iterable[M]) -> None:
        rows = list(rows)
        gone = {pk for kind, pk in before if kind is model} - {row.pk for row in rows}
        for chunk in bulk.chunks(gone):
            model._default_manager.filter(pk__in=chunk).delete()
        bulk.save(model, [row for row in rows if before.get((model, row.pk)) != state(row)])

    moved = any(
        before.get((Product, d.product.pk), {}).get("category_id", 0) != d.product.category_id
        for d in drafts
    )
    only_stock = all(
        d.keywords is None and not d.answers for d in drafts
    ) and differences.only_stock(before, [row for draft in drafts for row in draft.rows()])
    save(Product, (draft.product for draft in drafts))
    for draft in drafts:
        for variant in draft.variants:
            variant.product_id = draft.product.pk
        for photo in draft.photos:
            photo.product_id = draft.product.pk
    save(Variant, (variant for draft in drafts for variant in draft.variants))
    if only_stock:  # It comes often, and must not cost every process its snapshot.
        stamps.renew(signals.STOCK)
        return
    save(Photo, (photo for draft in drafts for photo in draft.photos))
    photos.refresh_covers([d.product.pk for d in drafts if d.photos or d.product.cover])
    keywords = {d.product.pk: d.keywords for d in drafts if d.keywords is not None}
    _write_keywords(keywords)
    answers = {(d.product.pk, pk): given for d in drafts for pk, given in d.answers.items()}
    tags.set_answers(Source.IMPORT, answers)
    tags.settle(list(keywords.keys() - {product for product, _ in answers}))
    signals.products_changed([draft.product.pk for draft in drafts])
    if moved:
        signals.tags_changed()
    if any(photo.state == Photo.State.WAITING for draft in drafts for photo in draft.photos):
        photos.ask_to_fetch()


def _write_keywords(by_product: dict[int, list[str]]) -> None:
    names: dict[str, str] = {}
    for name in (name for listed in by_product.values() for name in listed):
        names.setdefault(name_key(name), name)
    bulk.insert(Keyword, ["key", "name"], names.items())
    ids: dict[str, int] = {}
    for chunk in bulk.chunks(names):
        ids.update(Keyword.objects.filter(key__in=chunk).values_list("key", "pk"))
    ProductKeyword.objects.filter(product__in=by_product).delete()
    links = ((pk, ids[name_key(name)]) for pk, listed in by_product.items() for name in listed)
    bulk.insert(ProductKeyword, ["product", "keyword"], links)
