"""The `keywords` file, which carries the mapping of keywords to another shop."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from catalog import changes, keywords
from catalog.models import Attribute, Keyword
from catalog.taxonomy import index
from catalog.taxonomy.editing import full_name
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core.errors import Refused
from stylespace.core.names import name_key
from stylespace.core.tables.kinds import ExportKind, ImportKind
from stylespace.core.tables.report import Outcome, worded_change
from stylespace.core.tables.table import BadCell, Layout, Row, Table


class _Record(NamedTuple):
    row: int
    name: str
    attribute: str
    value: str


def _read(table: Table) -> list[_Record]:
    records: dict[str, _Record] = {}

    def read(row: Row) -> None:
        name, attribute = row.name("keyword", True), row.name("attribute", bool(row.raw("value")))
        record = _Record(row.number, name, attribute, row.name("value") or name)
        first = records.setdefault(name_key(name), record)
        if [*map(name_key, first[2:])] != [*map(name_key, record[2:])]:
            raise BadCell("keyword", f"Row {first.row} maps the same keyword differently.")

    table.read_each(read)
    return list(records.values())


def _apply(records: Sequence[_Record], table: Table, write: bool) -> Counter[Outcome]:
    outcomes: Counter[Outcome] = Counter()
    with changes.importing("keywords", write) as edit:
        taxonomy = GrowingTaxonomy(write)
        stored = Keyword.objects.in_bulk([name_key(r.name) for r in records], field_name="key")
        for number, name, attribute, value in records:
            keyword = stored.get(name_key(name)) or Keyword(name=name, key=name_key(name))
            was, now = taxonomy.value(keyword.value_id) if keyword.value_id else None, None
            try:
                if attribute:
                    owner = taxonomy.need_attribute(attribute, Attribute.Kind.SEVERAL)
                    now = taxonomy.value(taxonomy.need_value(owner, value).pk)
            except Refused as refusal:
                table.refuse(number, "value", str(refusal))
                continue
            outcomes[Outcome.of(new=bool(now and not keyword.pk), changed=now != was)] += 1
            if now != was and edit:
                keyword.save()
                edit.set(keyword, value=now and now.pk)
                edit.retag(*(end.attribute_id for end in (was, now) if end))
            elif now != was and keyword.pk:
                change = worded_change("tag", *(end and full_name(end) for end in (was, now)))
                table.report.add_change(name, [change], ["keyword's tag"] * (now is None))
    table.report.add_names(taxonomy.added)
    return outcomes


def rows(listed: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    found, taxonomy = list(listed), index.current()
    for keyword in found:
        value = taxonomy.value(keyword.value_id) if keyword.value_id else None
        yield keyword.name, keyword.uses, value and value.attribute.name, value and value.name


IMPORT = ImportKind(
    "keywords",
    "the attribute and value that each becomes",
    [
        Layout(
            "Keywords",
            {name: name for name in ("keyword", "attribute", "value")},
            ["keyword", "attribute"],
            _read,
        )
    ],
    _apply,
    chunk=500,
)
EXPORT = ExportKind(
    "keywords",
    "each keyword, with the tag that it becomes",
    ("keyword", "products", "attribute", "value"),
    lambda wanted: rows(sorted(keywords.counted(), key=lambda keyword: keyword.key)),
)
