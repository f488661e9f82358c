"""What she thought of each piece, and what became of it. Both can be corrected."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from catalog import stock
from recommender.boxes import boxes
from recommender.engine.history import Kind
from recommender.members import comments, events
from recommender.members.events import NewEvent
from recommender.models import Box, BoxItem, Comment, Event
from stylespace.core.errors import Refused

Outcome, State = BoxItem.Outcome, Box.State
_GONE = (Outcome.BOUGHT, Outcome.WRITTEN_OFF)


class Verdict(NamedTuple):
    """None leaves a part as it is."""

    reaction: str | None = None  # "disliked", "liked", "loved" or "".
    outcome: str | None = None  # Empty while she still has the piece.
    comment: str | None = None


@transaction.atomic
def give(box: Box, verdicts: Mapping[int, Verdict], close: bool = False) -> None:
    """By item id. The box closes once each piece has an outcome; `close` returns the rest."""
    boxes.expect(box, State.SHIPPED, State.RETURNED, State.KEPT)
    items = list(box.items.select_related("variant"))
    if verdicts.keys() - {item.pk for item in items}:
        raise Refused("That piece is not in this box.")
    close = close or box.state != State.SHIPPED
    for item in items:
        said = verdicts.get(item.pk, Verdict())._asdict()
        reaction, outcome, comment = (getattr(item, k) if v is None else v for k, v in said.items())
        _settle(item, outcome or (Outcome.RETURNED if close else ""))
        _note(item, reaction, comment)
        item.save()
    if all(item.outcome for item in items):
        kept = all(item.outcome == Outcome.BOUGHT for item in items)
        box.state, box.closed_at = (
            State.KEPT if kept else State.RETURNED,
            box.closed_at or timezone.now(),
        )
        box.save()


def _settle(item: BoxItem, outcome: str) -> None:
    before, variant = item.outcome, item.variant
    if before and not outcome:
        raise Refused(f"{item.product} has been accounted for. Say what became of it.")
    if variant and outcome and not before:
        stock.release(variant, leaves=outcome in _GONE)
    elif variant and outcome:
        stock.adjust(variant, (before in _GONE) - (outcome in _GONE))
    item.outcome = outcome


def _note(item: BoxItem, reaction: str, comment: str) -> None:
    kinds: set[int] = {Kind[reaction.upper()].value} if reaction else set()
    kinds |= {Kind.PURCHASED.value} if item.outcome == Outcome.BOUGHT else set()
    said = Event.objects.filter(item=item).exclude(kind=Kind.RECEIVED)
    corrected = said.exclude(kind__in=kinds).update(superseded=True)
    new, now = sorted(kinds - set(said.values_list("kind", flat=True))), timezone.now()
    member = item.box.member
    if new or corrected:
        events.record(NewEvent(member.pk, item.product_id, kind, now, item=item.pk) for kind in new)
    if comment != item.comment:
        Comment.objects.filter(member=member, product=item.product_id, text=item.comment).delete()
        if comment:
            comments.store(
                [comments.Said(0, member.code, item.product_id, "feedback", comment, now)]
            )
    item.reaction, item.comment = reaction, comment
