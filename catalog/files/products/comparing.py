"""Comparing a file's products with the shop's."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from catalog.files.products import differences, photos, variants, writing
from catalog.files.products.differences import Draft
from catalog.files.products.records import ProductRecord
from catalog.files.skus import ruined_cause
from catalog.models import Answer, Attribute, GuessedCategory, Photo, Product, Source, Tag, Variant
from catalog.products import derive
from catalog.tags import Given, ProductKeyword
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core import bulk
from stylespace.core.errors import Refused
from stylespace.core.names import name_key
from stylespace.core.rows import Rows
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import BadCell, Table, ruined


class _Stored:
    """What the shop holds for a chunk's skus, read in one query for each table."""

    def __init__(self, skus: list[str]) -> None:
        self.products = {row.sku: row for row in Rows(Product, sku__in=skus).instances()}
        self._ids = [product.pk for product in self.products.values()]
        self.variants, self.photos = self._of(Variant.objects.all()), self._of(Photo.objects.all())
        self.keywords = self._of(ProductKeyword.objects.all(), "keyword__name")
        imported = Rows(Answer, product__in=self._ids, source=Source.IMPORT)
        self.answers = imported.grouped("product", "attribute", "values")
        self.tags = Rows(Tag, product__in=self._ids).grouped("product", "value")

    def _of(self, rows: QuerySet[Any], *columns: str) -> dict[int, list[Any]]:
        if not self.products:
            return defaultdict(list)
        return bulk.grouped(rows.filter(product__in=self._ids), "product", *columns)

    @cached_property
    def guessed(self) -> dict[int, list[tuple[int]]]:
        return self._of(GuessedCategory.objects.all(), "category")

    def draft(self, sku: str) -> Draft:
        if (product := self.products.get(sku)) is None:
            return Draft(bulk.blank(Product, sku=sku), [], [], {})
        draft = Draft(product, self.variants[product.pk], self.photos[product.pk], {})
        draft.was = draft.states()
        return draft


def apply(records: Sequence[ProductRecord], table: Table, write: bool) -> Counter[Outcome]:
    stored = _Stored([record.sku for record in records])
    taxonomy = GrowingTaxonomy(write)  # Read later, so it has every value that is stored.
    drafts, unchanged = [], 0
    for record in records:
        draft = stored.draft(record.sku)
        try:
            _revise(draft, record, stored, taxonomy, table)
        except BadCell as bad:
            table.refuse(record.row, bad.field, bad.cause)
            continue
        if not write:
            _warn(draft, record, table)
        if draft.differs():
            drafts.append(draft)
        else:
            unchanged += 1
    table.report.add_names(taxonomy.added)
    changed = [draft for draft in drafts if draft.was]
    new = len(drafts) - len(changed)
    if not write:
        for draft in changed:
            table.report.add_change(draft.product.sku, *differences.describe(draft, taxonomy))
        if new and not table.has("title") and Product.objects.exists():
            table.note("The file has no titles, yet it adds new products. Check their SKUs.")
    elif drafts:
        taxonomy.announce()
        writing.write(drafts)
    return Counter({Outcome.NEW: new, Outcome.CHANGED: len(changed), Outcome.UNCHANGED: unchanged})


def _revise(
    draft: Draft, record: ProductRecord, stored: _Stored, taxonomy: GrowingTaxonomy, table: Table
) -> None:
    product, fields, pk = draft.product, dict(record.fields), draft.product.pk
    if record.partial and not pk:
        raise BadCell(
            "sku", f"This row only adds to {record.sku}, which is in neither file nor shop."
        )
    if pk and ruined(record.sku) and fields.get("title") != product.title:
        raise BadCell("sku", f"It might overwrite “{product}”. {ruined_cause(record.sku)}")
    # A new product's variants clash with nothing, so a preview need not lay them out.
    if whole := pk or taxonomy.write:
        draft.variants = variants.match(record, product, draft.variants)
    if record.tags or record.all_tags:
        draft.answers = _answers(record, stored, pk, taxonomy)
    if "category" in fields:
        name, filed = fields.pop("category"), product.category_id
        # An empty cell takes back what a file gave, but not a suggestion that filled the gap.
        if name or not filed or (filed,) not in stored.guessed[pk]:
            _categorise(product, name, taxonomy, table)
    for name, value in fields.items():
        if value is not None:  # An empty status or date says nothing.
            setattr(product, name, value)
    if record.photos is not None:
        draft.photos = photos.match(record, draft.photos, table)
    keywords = [name for (name,) in stored.keywords[pk]]
    if record.keywords is not None and _keys(keywords) != _keys(record.keywords):
        draft.keywords = keywords = record.keywords
    if whole:
        derive(product, draft.variants, keywords)


def _keys(names: list[str]) -> set[str]:
    return set(map(name_key, names))


def _categorise(product: Product, name: str, taxonomy: GrowingTaxonomy, table: Table) -> None:
    if not product.category_chosen:
        product.category_id = taxonomy.need_category(name).pk if name else None
        product.filed_as_id = taxonomy.find_merged_category(name) or product.filed_as_id
    elif getattr(taxonomy.find_category(name), "pk", None) != product.category_id:
        table.note("Where a person chose a product's category here, it is kept over the file's.")


def _answers(
    record: ProductRecord, stored: _Stored, product: int, taxonomy: GrowingTaxonomy
) -> dict[int, Given | None]:
    """The imported answers that must change. What taggers decided is another source's."""
    imported, accepted = dict(stored.answers[product]), defaultdict(set)
    for (value,) in stored.tags[product]:
        accepted[taxonomy.all_values[value].attribute_id].add(value)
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
        ids = tuple(sorted(said[pk]))
        # Our own export lists the accepted tags, whatever their source, and must change nothing.
        as_accepted = len(ids) == len(accepted[pk]) and accepted[pk] == {*taxonomy.live(ids)}
        if ids != imported.get(pk, ()) and not as_accepted:
            changes[pk] = Given(ids) if ids else None
    return changes


def _warn(draft: Draft, record: ProductRecord, table: Table) -> None:
    figures = {row.get("stock") for row in record.variants}
    for variant in draft.variants:
        if variant.stock not in figures and variants.lags(variant, figures):
            cause = (
                "Pieces were bought or written off here since this figure, so it is passed over."
            )
            table.warn(record.row, "stock", f"{cause} If it is a restock, edit the product.")
    for photo in draft.photos if record.photos else ():
        if photo.error == photos.NO_PATHS:
            table.note(f"The photos that it names by path are left out. {photo.error}")
        elif photo.error:
            table.warn(record.row, "image", f"{photo.source}: {photo.error}")
