"""The `members` and `events` files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from sys import intern
from typing import Any, NamedTuple

from django.utils import timezone

from catalog.files import skus
from recommender.engine.history import Kind
from recommender.members import events
from recommender.models import Event, Member
from stylespace.core import bulk, limits
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, ImportKind, Wanted
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import BadCell, Layout, Row, Table, ruined

MEMBER_HEADINGS = "member|member id|customer|customer id|user|user id"
_KINDS = {kind.label: kind.label for kind in Kind} | {
    **{"view": "viewed", "wishlist": "wishlisted", "like": "liked", "love": "loved"},
    **{"dislike": "disliked", "purchase": "purchased", "bought": "purchased"},
}


class _MemberRecord(NamedTuple):
    row: int
    code: str
    name: str | None


class _EventRecord(NamedTuple):
    row: int
    member: str
    product: int
    kind: int
    at: datetime


def read_code(row: Row) -> str:
    code = row.name("member", required=True)
    if ruined(code):
        raise BadCell("member", skus.ruined_cause(code))
    return intern(code)


def _read_members(table: Table) -> list[_MemberRecord]:
    members: dict[str, _MemberRecord] = {}

    def read(row: Row) -> None:
        name = f"{row.name('name')} {row.name('surname')}".strip()[: limits.NAME_CHARACTERS]
        record = _MemberRecord(row.number, read_code(row), name if row.has("name") else None)
        first = members.setdefault(record.code, record)
        if first[1:] != record[1:]:
            raise BadCell("member", f"Row {first.row} describes the same member differently.")

    table.read_each(read)
    return list(members.values())


def _apply_members(records: Sequence[_MemberRecord], table: Table, write: bool) -> Counter[Outcome]:
    stored = Member.objects.in_bulk([record.code for record in records], field_name="code")
    outcomes: Counter[Outcome] = Counter()
    changed = []
    for record in records:
        member = stored.get(record.code) or Member(code=record.code)
        if member.pk and record.name in (None, member.name):
            outcomes[Outcome.UNCHANGED] += 1
            continue
        outcomes[Outcome.CHANGED if member.pk else Outcome.NEW] += 1
        member.name = record.name or ""
        changed.append(member)
    if write:
        bulk.save(Member, changed)
    return outcomes


def _read_events(table: Table) -> list[_EventRecord]:
    products, numbers = skus.Skus(), {kind.label: kind.value for kind in Kind}

    horizon = timezone.now() + timedelta(days=366)

    def read(row: Row) -> _EventRecord:
        member, product = read_code(row), products.read(row)
        if (kind := row.choice("kind", _KINDS)) is None:
            raise BadCell("kind", "It is empty.")
        if (at := row.moment("at", "time")) is None:
            raise BadCell("at", "It has no date.")
        if at > horizon:
            raise BadCell("at", f"{at:%Y-%m-%d} is more than a year from now.")
        return _EventRecord(row.number, member, product, numbers[kind], at)

    first: dict[tuple[Any, ...], _EventRecord] = {}
    for record in table.parse(read):
        first.setdefault(record[1:], record)
    return list(first.values())


def _apply_events(records: Sequence[_EventRecord], table: Table, write: bool) -> Counter[Outcome]:
    members = events.member_ids(dict.fromkeys(record.member for record in records), create=write)
    given = [(members.get(record.member, 0), *record[2:]) for record in records]
    if write:
        events.record(given)
        return Counter()
    moments = [record.at for record in records]
    nearby = Event.objects.filter(
        member__in=members.values(), at__range=(min(moments), max(moments))
    )
    if len(set(moments)) < len(members):
        nearby = nearby.filter(at__in=set(moments))
    stored = set(nearby.values_list("member", "product", "kind", "at"))
    return Counter(Outcome.UNCHANGED if event in stored else Outcome.NEW for event in given)


def _member_rows(wanted: Wanted) -> list[tuple[str, str]]:
    return sorted(row for row in Member.objects.values_list("code", "name") if wanted.keeps(row[0]))


def _event_rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    rows = Event.objects.order_by("at", "pk").values_list(
        "member__code", "product__sku", "kind", "at"
    )
    labels = {kind.value: kind.label for kind in Kind}
    for member, sku, kind, at in rows.iterator(10_000):
        if wanted.keeps(member):
            yield member, sku, labels[kind], at


_MEMBER_COLUMNS = {"member": f"{MEMBER_HEADINGS}|id", "name": "name|full name|first name"}
_EVENT_COLUMNS = {
    "member": MEMBER_HEADINGS,
    "sku": skus.HEADINGS,
    "kind": "kind|event|event type|type",
    "at": "at|date|time|timestamp|created at",
}
KINDS: tuple[ImportKind[Any] | ExportKind, ...] = (
    ImportKind(
        "members",
        "a member id and a name",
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
