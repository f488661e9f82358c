"""The `categories` file, which carries merges and former names to another shop."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count

from catalog import categories, changes
from catalog.files import lists
from catalog.models import Category, Product
from catalog.taxonomy import index
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core.tables.kinds import ExportKind, ImportKind
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import Layout, Row, Table


class _Record(NamedTuple):
    row: int
    name: str
    includes: list[str]


def _read(row: Row) -> _Record:
    return _Record(row.number, row.name("category", True), lists.read_list(row, "includes"))


def _apply(records: Sequence[_Record], table: Table, write: bool) -> Counter[Outcome]:
    outcomes: Counter[Outcome] = Counter()
    with changes.importing("categories", write) as edit:
        taxonomy = GrowingTaxonomy(write)
        old = set(taxonomy.all_categories)
        for _, name, includes in records:
            target = taxonomy.need_category(name)
            others = [row for row in map(taxonomy.need_category, includes) if row != target]
            for other in others:
                other.merged_into_id = target.pk
            if others and edit:
                categories.merge_into(edit, target, {other.pk for other in others})
            elif merged := [f"takes in {other}" for other in others if other.pk in old]:
                table.report.add_change(target.name, merged, [])
            outcomes[Outcome.of(new=target.pk not in old, changed=bool(others))] += 1
    return outcomes


def listed() -> list[tuple[Category, int, list[str]]]:
    """Each category, its number of products, and the other names that lead to it."""
    taxonomy, others = index.current(), defaultdict(set)
    counts = dict(Product.objects.values_list("category").annotate(Count("pk")))
    for row in taxonomy.all_categories.values():
        for name in (row.name, *row.former_keys):
            others[taxonomy.find_category(name)].add(name)
    return [(c, counts.get(c.pk, 0), sorted(others[c] - {c.name})) for c in taxonomy.categories]


IMPORT = ImportKind(
    "categories",
    "the other names that each stands for",
    [
        Layout(
            "Categories",
            {"category": "category", "includes": "includes"},
            ["category"],
            lambda table: list(table.parse(_read)),
        )
    ],
    _apply,
    chunk=ImportKind.WHOLE,
)
EXPORT = ExportKind(
    "categories",
    "each category, with what was merged into it",
    ("category", "products", "includes"),
    lambda wanted: ((row.name, count, lists.join_list(names)) for row, count, names in listed()),
)
