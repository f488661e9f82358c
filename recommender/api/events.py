"""What members do, wish for and say. The storefront may send it, but only stylists read."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework import serializers as s

from catalog.files.skus import find_all, find_one
from recommender.api.shapes import SENDERS, Stored, refuse_rows, rows_of
from recommender.engine.history import Kind
from recommender.members import comments, events
from recommender.members.events import NewEvent
from recommender.models import Comment, Event, Member
from stylespace.core.api.routing import STYLISTS, Call, endpoint
from stylespace.core.api.shapes import name, shape
from stylespace.core.turns import take_turn

KINDS = {kind.label: kind.value for kind in Kind}


class Moment(s.DateTimeField):
    def to_internal_value(self, value: Any) -> Any:
        moment = super().to_internal_value(value)
        if moment.year <= 1970 or moment > timezone.now() + timedelta(days=1):
            raise s.ValidationError("It is before 1971, or in the future.")
        return moment


class EventShape(s.Serializer):
    member = name(source="member.code")
    sku = name(source="product.sku")
    kind = s.ChoiceField(list(KINDS), source="get_kind_display")
    at = Moment(required=False, help_text="Now, if left out.")
    key = s.CharField(max_length=100, required=False, help_text="Needed if there is no `at`.")

    def validate(self, typed: dict[str, Any]) -> dict[str, Any]:
        if not typed.keys() & {"at", "key"}:
            raise s.ValidationError(
                "Give `at` or `key`, or a retry could not be told from a repeat."
            )
        return typed


CommentShape = shape(
    "CommentShape",
    member=name(source="member.code", required=False),
    sku=name(source="product.sku", required=False),
    kind=s.ChoiceField(Comment.Kind.choices),
    text=s.CharField(max_length=comments.CHARACTERS),
    at=Moment(help_text="With the rest, it tells a retry from a new comment."),
    rating=s.FloatField(min_value=0, max_value=100, required=False),
)
Whose = shape("CommentFilter", member=name(default=""))
Which = shape("EventFilter", Whose, kind=name(default=""))


def _products(sent: list[dict[str, Any]]) -> dict[int, int]:
    """By the place of each row that names one."""
    named = {at: row["product"]["sku"] for at, row in enumerate(sent) if "product" in row}
    found = find_all(set(named.values()))
    unknown = {at: sku for at, sku in named.items() if sku not in found}
    refuse_rows({at: {"sku": f"No product has the SKU “{sku}”."} for at, sku in unknown.items()})
    return {at: found[sku] for at, sku in named.items()}


def _newest_first(rows: QuerySet[Any], member: str) -> QuerySet[Any]:
    hers = rows.filter(member__code=member) if member else rows
    return hers.select_related("member", "product").order_by("-pk")


@endpoint(STYLISTS, takes=Which, lists=EventShape)
def every(call: Call) -> Any:
    found = _newest_first(Event.objects.all(), call.typed["member"])
    if not any(call.typed.values()):
        vars(found)["count"] = Event.objects.count  # For the paging.
    return found.filter(kind=KINDS.get(kind, 0)) if (kind := call.typed["kind"]) else found


@endpoint(SENDERS, takes=rows_of(EventShape), gives=Stored)
@transaction.atomic
def record(call: Call) -> Any:
    """One event or many, all or none. Safe to retry. Unknown members are created."""
    sent, now = call.typed["rows"], timezone.now()
    products, first = _products(sent), dict[tuple[str, str], Any]()
    refuse_rows(
        {
            at: {"key": "Another event of hers in this list has the same key."}
            for at, e in enumerate(sent)
            if "key" in e and first.setdefault((e["member"]["code"], e["key"]), e) != e
        }
    )
    members = events.member_ids({event["member"]["code"]: None for event in sent}, create=True)
    new = [
        NewEvent(
            members[e["member"]["code"]],
            products[at],
            KINDS[e["get_kind_display"]],
            e.get("at", now + timedelta(microseconds=at)),  # At one moment, two would be one.
            e.get("key"),
        )
        for at, e in enumerate(sent)
    ]
    take_turn()
    stored = events.stored_under_keys(new)
    refuse_rows(
        {
            at: {"key": "Another event of hers was sent with this key before."}
            for at, event in enumerate(new)
            if (old := stored.get((event.member, event.key)))
            and old != event._replace(at=sent[at].get("at", old.at))
        }
    )
    events.record(new)
    return {"received": len(sent)}


@endpoint(SENDERS)
def wish(call: Call, member: str, sku: str) -> None:
    """Puts a product on her wish list. Safe to retry."""
    events.set_wished(get_object_or_404(Member, code=member), find_one(sku), True)


@endpoint(SENDERS)
def unwish(call: Call, member: str, sku: str) -> None:
    """Takes a product off her wish list. Safe to retry."""
    events.set_wished(get_object_or_404(Member, code=member), find_one(sku), False)


@endpoint(STYLISTS, takes=Whose, lists=CommentShape)
def every_comment(call: Call) -> Any:
    return _newest_first(Comment.objects.all(), call.typed["member"])


@endpoint(SENDERS, takes=rows_of(CommentShape), gives=Stored)
@transaction.atomic
def add_comments(call: Call) -> Any:
    """One comment or many. Her latest `request` is her request note."""
    sent = call.typed["rows"]
    products = _products(sent)
    comments.store(
        [
            comments.Said(
                at + 1,
                c.get("member", {}).get("code", ""),
                products.get(at),
                *map(c.get, ("kind", "text", "at", "rating")),
            )
            for at, c in enumerate(sent)
        ]
    )
    return {"received": len(sent)}
