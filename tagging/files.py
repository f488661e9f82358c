"""The `votes` file. One tagger's rows for a product and attribute are one vote."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from catalog.files import skus
from catalog.models import Attribute, Product
from catalog.taxonomy import index
from catalog.taxonomy.growing import GrowingTaxonomy
from catalog.taxonomy.index import NONE, UNSURE
from stylespace.core import people
from stylespace.core.bulk import chunks
from stylespace.core.errors import Refused
from stylespace.core.models import User
from stylespace.core.names import name_key
from stylespace.core.tables.kinds import ExportKind, ImportKind, Wanted
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import BadCell, Layout, Row, Table
from tagging import voting
from tagging.models import Reason, Vote
from tagging.voting import Said, State

HEADER = ("sku", "attribute", "tagger", "value", "about", "reason", "at")
_STATES = {NONE: State.NONE.value, UNSURE: State.UNSURE.value}
_REASONS = {label: label for label in Reason.labels}


@dataclass(slots=True)
class _Record:
    row: int
    product: int
    attribute: str
    tagger: str
    about: str
    values: list[str]
    reason: int
    at: datetime | None


def _read(table: Table) -> list[_Record]:
    products, reasons = skus.Skus(), dict(zip(Reason.labels, Reason.values, strict=True))
    records: dict[tuple[int, str, str, str], _Record] = {}

    def read(row: Row) -> None:
        product = products.read(row)
        attribute, tagger = row.name("attribute", True), row.code("tagger", (User, "username"))
        value = row.name("value", required=True)
        if len(tagger) > people.NAME_CHARACTERS:
            raise BadCell("tagger", f"It is longer than {people.NAME_CHARACTERS} characters.")
        about, reason = row.name("about"), reasons[row.choice("reason", _REASONS) or "imported"]
        record = records.setdefault(
            (product, name_key(attribute), name_key(tagger), name_key(about)),
            _Record(row.number, product, attribute, tagger, about, [], reason, row.moment("at")),
        )
        if name_key(value) not in map(name_key, record.values):
            if record.values and _STATES.keys() & {name_key(value), name_key(record.values[0])}:
                raise BadCell(
                    "value", f"{tagger} answers “{record.values[0]}” in row {record.row}."
                )
            record.values.append(value)
        if len(record.values) > 1 or about:
            table.seen["several"].add(name_key(attribute))

    table.read_each(read)
    return list(records.values())


def _said(record: _Record, tagger: int, taxonomy: GrowingTaxonomy, table: Table) -> Said:
    several = name_key(record.attribute) in table.seen["several"]
    attribute = taxonomy.need_attribute(
        record.attribute, Attribute.Kind.SEVERAL if several else "one"
    )
    state = _STATES.get(name_key(record.values[0]), State.ANSWERED.value)
    values = (
        tuple(taxonomy.need_answer(attribute, record.values)) if state == State.ANSWERED else ()
    )
    about = taxonomy.need_value(attribute, record.about).pk if record.about else 0
    if about and values not in ((), (about,)):
        raise Refused(f"A vote about {record.about} cannot name another value.")
    return Said(
        record.product, attribute.pk, tagger, about, state, values, record.reason, at=record.at
    )


def _apply(records: Sequence[_Record], table: Table, write: bool) -> Counter[Outcome]:
    taxonomy = GrowingTaxonomy(write)
    names = {name_key(record.tagger): record.tagger for record in reversed(records)}
    taggers = dict(User.objects.filter(key__in=names).values_list("key", "pk"))
    if write:
        taggers |= {
            key: people.account(name).pk
            for key, name in sorted(names.items())
            if key not in taggers
        }

    def meaning(product: int, attribute: int, tagger: int, about: int) -> tuple[int, ...]:
        return product, taxonomy.attribute(attribute).pk, tagger, about and taxonomy.value(about).pk

    named = filter(None, map(taxonomy.find_attribute, {record.attribute for record in records}))
    standing = Vote.objects.filter(
        product__in={record.product for record in records},
        attribute__in={pk for attribute in named for pk in taxonomy.merged_with(attribute.pk)},
        current=True,
    ).order_by("pk")
    stored = {
        meaning(*row[:4]): row[4:] for row in standing.values_list(*Said._fields[:6], "ballot")
    }
    outcomes: Counter[Outcome] = Counter()
    said = []
    for record in records:
        try:
            vote = _said(record, taggers.get(name_key(record.tagger), 0), taxonomy, table)
        except Refused as refusal:
            table.refuse(record.row, "value", str(refusal))
            continue
        state, values, ballot = stored.get(meaning(*vote[:4]), (None, (), None))
        same = (state, taxonomy.resolved(values)) == (vote.state, taxonomy.resolved(vote.values))
        if ballot and not same:
            table.note("Where a tagger answered here, her vote is kept over the file's.")
        if same or ballot:
            outcomes[Outcome.UNCHANGED] += 1
        else:
            outcomes[Outcome.CHANGED if state else Outcome.NEW] += 1
            said.append(vote)
    table.report.add_names(taxonomy.added)
    if write and said:
        taxonomy.announce()
        voting.record(said, plan_later=True)
    return outcomes


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    products = wanted.among(Product.objects.values_list("sku", "pk"))
    columns = (
        "product",
        "attribute",
        "tagger__username",
        "state",
        "values",
        "about",
        "reason",
        "at",
    )
    for chunk in chunks(products):
        skus_by_id = {pk: sku for sku, pk in chunk}
        votes = Vote.objects.filter(product__in=skus_by_id, current=True).order_by("pk")
        found, taxonomy, rows = list(votes.values_list(*columns)), index.current(), {}
        for product, asked, tagger, state, values, about, reason, at in found:
            attribute = taxonomy.attribute(asked)
            # A value that has moved keeps its old name here, which leads on to it.
            now = [(taxonomy.value(pk), taxonomy.all_values[pk]) for pk in (*values, about) if pk]
            names = [(new if new.attribute == attribute else old).name for new, old in now]
            key = (skus_by_id[product], attribute.name, tagger, names.pop() if about else "")
            rows[key] = (
                sorted(set(names)) or [UNSURE if state == State.UNSURE else NONE],
                reason,
                at,
            )
        for key, (names, reason, at) in sorted(rows.items()):
            for name in names:
                yield *key[:3], name, key[3], Reason(reason).label, at


IMPORT = ImportKind(
    "votes",
    "taggers' answers from elsewhere: sku, attribute, tagger and value",
    [Layout("Votes", {name: name for name in HEADER} | {"sku": skus.HEADINGS}, HEADER[:4], _read)],
    _apply,
)
EXPORT = ExportKind("votes", "each tagger's standing answers", HEADER, _rows, listed="sku")
