"""The `members` and `events` files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from sys import intern
from typing import Any, NamedTuple

from django.utils import timezone

from catalog.files import lists, skus
from catalog.files.products.records import present, read_price
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from recommender.boxes import boxes
from recommender.engine.history import Kind
from recommender.members import events, profiles
from recommender.members.events import NewEvent
from recommender.models import Event, Member, folded
from stylespace.core import bulk, limits
from stylespace.core.errors import Refused
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, ImportKind, Wanted
from stylespace.core.tables.report import Outcome, worded_change
from stylespace.core.tables.table import BadCell, Layout, Row, Table, ruined

MEMBER_HEADINGS = "member|member id|customer|customer id|user|user id"
MEMBER_HEADER = ("member", "name", "sizes", "budget", "exclusions", "status", "interval")
_KINDS = {kind.label: kind.label for kind in Kind} | {
    **{"view": "viewed", "wishlist": "wishlisted", "like": "liked", "love": "loved"},
    **{"dislike": "disliked", "purchase": "purchased", "bought": "purchased"},
}


class _MemberRecord(NamedTuple):
    row: int
    code: str
    fields: dict[str, Any]


class _EventRecord(NamedTuple):
    row: int
    member: str
    product: int
    kind: int
    at: datetime


def read_code(row: Row) -> str:
    code = row.code("member", (Member, "code"))
    if ruined(code):
        raise BadCell("member", skus.ruined_cause(code))
    return intern(code)


def _profile(row: Row, taxonomy: Taxonomy) -> dict[str, Any]:
    statuses = {status: status for status in Member.Status.values} | {"canceled": "cancelled"}
    fields = present(row, budget=lambda name: read_price(row, name), interval=row.whole)
    if not 0 < (fields.get("interval") or 1) <= 3_650 or fields.get("interval") == 0:
        raise BadCell("interval", "It is not from 1 to 3,650 days.")
    if row.has("name"):
        fields["name"] = f"{row.name('name')} {row.name('surname')}".strip()[
            : limits.NAME_CHARACTERS
        ]
    if status := row.choice("status", statuses):
        fields["status"] = status
    for name in filter(row.has, ("sizes", "exclusions")):
        pairs = lists.read_tags(row, name)
        try:
            if name == "sizes":
                fields[name] = profiles.read_sizes(pairs, taxonomy)
            else:
                fields |= profiles.read_exclusions(pairs, taxonomy)
        except Refused as refusal:
            raise BadCell(name, str(refusal)) from None
    return fields


def _read_members(table: Table) -> list[_MemberRecord]:
    members: dict[str, _MemberRecord] = {}
    taxonomy = index.current()

    def read(row: Row) -> None:
        record = _MemberRecord(row.number, read_code(row), _profile(row, taxonomy))
        first = members.setdefault(record.code, record)
        if first[1:] != record[1:]:
            raise BadCell("member", f"Row {first.row} describes the same member differently.")

    table.read_each(read)
    return list(members.values())


def _apply_members(records: Sequence[_MemberRecord], table: Table, write: bool) -> Counter[Outcome]:
    stored = Member.objects.in_bulk([record.code for record in records], field_name="code")
    outcomes: Counter[Outcome] = Counter()
    changed, taxonomy = [], index.current()
    for record in records:
        member = stored.get(record.code) or Member(code=record.code)
        before = _spelled(member, taxonomy)
        vars(member).update(record.fields)
        if member.pk and before == (after := _spelled(member, taxonomy)):
            outcomes[Outcome.UNCHANGED] += 1
            continue
        if member.pk and not write:
            table.report.add_change(member.code, *_differences(before, after))
        outcomes[Outcome.CHANGED if member.pk else Outcome.NEW] += 1
        member.search = folded(member.name)
        changed.append(member)
    if write:
        bulk.save(Member, changed)
        boxes.cancel_for_inactive([member.pk for member in changed])
    return outcomes


def _differences(before: tuple[Any, ...], after: tuple[Any, ...]) -> tuple[list[str], list[str]]:
    changes, losses = [], []
    for name, old, new in zip(MEMBER_HEADER, before, after, strict=True):
        if old != new:
            changes.append(worded_change(name, old, new))
            losses += [name] * (new in (None, ""))
            if name == "status" and old == Member.Status.ACTIVE:
                changes.append("cancels any box that has not shipped")
    return changes, losses


def _spelled(member: Member, taxonomy: Taxonomy) -> tuple[Any, ...]:
    sizes = lists.join_tags(profiles.sizes_of(member, taxonomy))
    exclusions = lists.join_tags(profiles.exclusions_of(member, taxonomy))
    return (
        member.code,
        member.name,
        sizes,
        member.budget,
        exclusions,
        member.status,
        member.interval,
    )


def member_rows(members: Iterable[Member]) -> list[tuple[Any, ...]]:
    taxonomy = index.current()
    return sorted((_spelled(member, taxonomy) for member in members), key=lambda row: row[0])


def _read_events(table: Table) -> list[_EventRecord]:
    products, numbers = skus.Skus(), {kind.label: kind.value for kind in Kind}

    horizon = timezone.now() + timedelta(days=1)

    def read(row: Row) -> _EventRecord:
        member, product = read_code(row), products.read(row)
        if (kind := row.choice("kind", _KINDS)) is None:
            raise BadCell("kind", "It is empty.")
        if (at := row.moment("at", "time")) is None:
            raise BadCell("at", "It has no date.")
        if at > horizon:
            raise BadCell("at", f"{at:%Y-%m-%d} is in the future.")
        return _EventRecord(row.number, member, product, numbers[kind], at)

    first: dict[tuple[Any, ...], _EventRecord] = {}
    for record in table.parse(read):
        first.setdefault(record[1:], record)
    return list(first.values())


def _apply_events(records: Sequence[_EventRecord], table: Table, write: bool) -> Counter[Outcome]:
    members = events.member_ids(dict.fromkeys(record.member for record in records), create=write)
    given = [(members.get(record.member, 0), *record[2:]) for record in records]
    if write:
        events.record(NewEvent(*event) for event in given)
        return Counter()
    moments = [record.at for record in records]
    nearby = Event.objects.filter(
        member__in=members.values(), at__range=(min(moments), max(moments))
    )
    if len(set(moments)) < len(members):
        nearby = nearby.filter(at__in=set(moments))
    stored = set(nearby.values_list("member", "product", "kind", "at"))
    return Counter(Outcome.UNCHANGED if event in stored else Outcome.NEW for event in given)


def _member_rows(wanted: Wanted) -> list[tuple[Any, ...]]:
    return member_rows(member for member in Member.objects.iterator() if wanted.keeps(member.code))


def _event_rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    rows = Event.objects.order_by("at", "pk").values_list(
        "member__code", "product__sku", "kind", "at"
    )
    labels = {kind.value: kind.label for kind in Kind}
    for member, sku, kind, at in rows.iterator(10_000):
        if wanted.keeps(member):
            yield member, sku, labels[kind], at


_MEMBER_COLUMNS = {name: name for name in MEMBER_HEADER} | {
    "member": f"{MEMBER_HEADINGS}|id",
    "name": "name|full name|first name",
}
_EVENT_COLUMNS = {
    "member": MEMBER_HEADINGS,
    "sku": skus.HEADINGS,
    "kind": "kind|event|event type|type",
    "at": "at|date|time|timestamp|created at",
}
KINDS: tuple[ImportKind[Any] | ExportKind, ...] = (
    ImportKind(
        "members",
        "a member id, and her name, sizes, budget and exclusions",
        [
            Layout(
                "Members",
                _MEMBER_COLUMNS | {"surname": "last name|surname"},
                ["member"],
                _read_members,
            )
        ],
        _apply_members,
    ),
    ImportKind(
        "events",
        "what members viewed, wished for, received, liked, loved, disliked and bought",
        [Layout("Events", _EVENT_COLUMNS | {"time": "time"}, list(_EVENT_COLUMNS), _read_events)],
        _apply_events,
        chunk=10_000,
    ),
    ExportKind(
        "members",
        "every member",
        list(_MEMBER_COLUMNS),
        _member_rows,
        "member",
        roles=[Role.STYLIST],
    ),
    ExportKind("events", "every event, in time order", list(_EVENT_COLUMNS), _event_rows, "member"),
)
