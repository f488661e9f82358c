"""The `taxonomy` file: a row for each attribute, and one for each of its values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from catalog import changes
from catalog.files import lists
from catalog.models import Attribute, Named, Value
from catalog.taxonomy import editing, index
from catalog.taxonomy.growing import GrowingTaxonomy
from catalog.taxonomy.index import RESERVED, Taxonomy
from stylespace.core.errors import Refused
from stylespace.core.models import Role
from stylespace.core.names import name_key
from stylespace.core.tables.kinds import ExportKind, ImportKind, Wanted
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import BadCell, Layout, Row, Table

HEADER = (
    *("attribute", "value", "kind", "categories", "definition", "synonyms", "only_if", "status"),
    "former_names",
)
_KINDS = {kind: kind for kind in Attribute.Kind.values} | {
    **{"single": "one", "multiple": "several", "multi": "several"},
    **{"yesno": "yes-no", "yes-or-no": "yes-no", "boolean": "yes-no"},
}
_RETIRED = {"active": False, "retired": True}


@dataclass
class _Record:
    """An attribute's own settings, or one value's. A missing setting is left as it is."""

    row: int
    attribute: str
    value: str
    former: list[str]
    own: dict[str, Any] = field(default_factory=dict)
    shared: dict[str, Any] = field(default_factory=dict)  # The attribute's, from any of its rows.


def _read(table: Table) -> list[_Record]:
    records: dict[tuple[str, str], _Record] = {}
    attributes: dict[str, dict[str, Any]] = {}

    def read(row: Row) -> None:
        attribute, former = row.name("attribute", True), lists.read_list(row, "former_names")
        record = _Record(row.number, attribute, row.name("value"), former)
        settings = {
            "kind": row.choice("kind", _KINDS),
            "categories": lists.read_list(row, "categories"),
            "only_if": lists.read_tags(row, "only_if"),
        }
        if table.has("definition"):
            record.own["definition"] = row.text("definition", 2_000)
        if record.value and table.has("synonyms"):
            record.own["synonyms"] = _split_commas(lists.read_list(row, "synonyms"))
        if (retired := row.choice("status", _RETIRED)) is not None:
            record.own["retired"] = retired
        record.shared = attributes.setdefault(name_key(record.attribute), {})
        for name, setting in settings.items():
            earlier = record.shared.get(name)
            if earlier and setting and name_key(str(earlier)) != name_key(str(setting)):
                raise BadCell(name, f"An earlier row gives {record.attribute} another {name}.")
            if table.has(name) and not earlier and (setting or not record.value):
                record.shared[name] = setting
        first = records.setdefault((name_key(record.attribute), name_key(record.value)), record)
        if any(own and own != first.own.get(name) for name, own in record.own.items()):
            raise BadCell("value", f"Row {first.row} describes the same thing differently.")

    table.read_each(read)
    return list(records.values())


def _split_commas(names: list[str]) -> list[str]:
    return lists.checked("synonyms", (part for name in names for part in name.split(",")))


def _apply(records: Sequence[_Record], table: Table, write: bool) -> Counter[Outcome]:
    with changes.importing("a taxonomy", write) as edit:
        return _compare(records, table, GrowingTaxonomy(write), edit)


def _compare(
    records: Sequence[_Record],
    table: Table,
    taxonomy: GrowingTaxonomy,
    edit: changes.Recorder | None,
) -> Counter[Outcome]:
    old = {
        (type(r), r.pk) for r in (*taxonomy.all_attributes.values(), *taxonomy.all_values.values())
    }
    for record in records:  # First all of them, since a condition may name a later attribute.
        taxonomy.need_attribute(record.attribute, record.shared.get("kind") or Attribute.Kind.ONE)
    outcomes: Counter[Outcome] = Counter()
    settled = set()
    for record in records:
        attribute = taxonomy.need_attribute(record.attribute)
        try:
            row = taxonomy.need_value(attribute, record.value) if record.value else attribute
            revisions = [(row, record.own | _former(record.former, row, taxonomy))]
            if attribute.pk not in settled:
                revisions.append((attribute, _settings(record.shared, taxonomy)))
            changed = False
            for target, fields in revisions:
                fresh = (type(target), target.pk) not in old
                changed |= editing.revise(None if fresh else edit, taxonomy, target, fields)
                if fresh and edit:
                    target.save()
            settled.add(attribute.pk)
        except Refused as refusal:
            table.refuse(record.row, "value" if record.value else "attribute", str(refusal))
            continue
        outcomes[Outcome.of((type(row), row.pk) not in old, changed)] += 1
    return outcomes


def _former(names: list[str], row: Attribute | Value, taxonomy: Taxonomy) -> dict[str, Any]:
    """A name that already means something here keeps that meaning."""
    free = {name_key(name) for name in names if not _leads_to(name, row, taxonomy)} - {*RESERVED}
    return {"former_keys": sorted({*row.former_keys, *free})} if free else {}


def _leads_to(name: str, beside: Attribute | Value, taxonomy: Taxonomy) -> Named | None:
    if isinstance(beside, Value):
        value = taxonomy.find_value(beside.attribute, name)
        return value and taxonomy.value(value.pk)
    attribute = taxonomy.find_attribute(name)
    return attribute and taxonomy.attribute(attribute.pk)


def _settings(shared: dict[str, Any], taxonomy: GrowingTaxonomy) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": shared["kind"]} if shared.get("kind") else {}
    if "categories" in shared:
        names = shared["categories"]
        if len(names) == 1 and not taxonomy.find_category(names[0]):
            names = _split_commas(names)
        fields["categories"] = tuple(
            sorted({taxonomy.need_category(name, as_scope=True).pk for name in names})
        )
    if "only_if" in shared:
        parents = {taxonomy.find_attribute(name or alone) for name, alone in shared["only_if"]}
        if None in parents or len(parents) > 1:
            raise Refused("only_if must name one attribute, which is in the file or the shop.")
        parent = parents.pop() if parents else None
        values = {
            taxonomy.need_value(parent, v).pk for a, v in shared["only_if"] if parent and a and v
        }
        fields |= {"parent_id": parent and parent.pk, "parent_values": tuple(sorted(values))}
    return fields


def _rows(wanted: Wanted) -> Iterator[tuple[str, ...]]:
    taxonomy = index.current()

    named: list[Attribute | Value] = [
        *taxonomy.all_attributes.values(),
        *taxonomy.all_values.values(),
    ]
    keys = defaultdict(set)
    for row in named:
        for key in (row.key, *row.former_keys):
            keys[_leads_to(key, row, taxonomy)].add(key)

    def ending(row: Attribute | Value) -> tuple[str, str]:
        former = sorted(keys[row] - {row.key})
        return "retired" if row.retired else "active", lists.join_list(former)

    for attribute in taxonomy.all_attributes.values():
        if attribute.merged_into_id:
            continue
        categories = lists.join_list(
            sorted(taxonomy.category(pk).name for pk in taxonomy.scope(attribute))
        )
        condition = ""
        if attribute.parent_id:
            values = map(taxonomy.value, attribute.parent_values)
            condition = lists.join_tags(sorted({(v.attribute.name, v.name) for v in values}))
            condition = condition or lists.join_list([taxonomy.attribute(attribute.parent_id).name])
        name, kind = attribute.name, attribute.kind
        yield name, "", kind, categories, attribute.definition, "", condition, *ending(attribute)
        for value in taxonomy.values_by_attribute.get(attribute.pk, ()):
            if not value.merged_into_id:
                own = (value.definition, lists.join_list(value.synonyms))
                yield name, value.name, kind, categories, *own, "", *ending(value)


IMPORT = ImportKind(
    "taxonomy",
    "attributes and their values, with definitions and synonyms",
    [Layout("Taxonomy", {name: name for name in HEADER}, ["attribute"], _read)],
    _apply,
    chunk=ImportKind.WHOLE,
    unit="attributes and values",
)
EXPORT = ExportKind(
    "taxonomy", "attributes and values", HEADER, _rows, roles=[Role.TAGGER, Role.STYLIST]
)
