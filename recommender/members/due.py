"""Who is due a box, and which stylist is working on her."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from recommender.members.events import day_of
from recommender.models import OPEN, Box, Member
from stylespace.core import shop
from stylespace.core.errors import Refused
from stylespace.core.models import Shop, User
from stylespace.core.turns import take_turn

CLAIM = timedelta(minutes=30)


def due() -> QuerySet[Member]:
    """Those who have waited longest first, after those who have never had a box."""
    members = Member.objects.filter(status=Member.Status.ACTIVE)
    members = members.alias(
        next_day=F("last_box_day") + Coalesce("interval", shop.current().interval)
    )
    boxed = Box.objects.filter(state__in=OPEN).values("member")
    waiting = members.filter(next_day__lte=day_of(timezone.now())).exclude(pk__in=boxed)
    return waiting.order_by("last_box_day", "pk")


def is_early(member: Member, settings: Shop) -> bool:
    return member.last_box_day + (member.interval or settings.interval) > day_of(timezone.now())


def free_for(stylist: User | None) -> Q:
    return Q(claimed_until=None) | Q(claimed_until__lte=timezone.now()) | Q(claimed_by=stylist)


def claim(member: Member, stylist: User) -> None:
    """Takes or extends the claim. The conditional update is what settles a race."""
    now, row = timezone.now(), Member.objects.filter(pk=member.pk)
    if row.filter(claimed_by=stylist, claimed_until__gt=now).update(claimed_until=now + CLAIM):
        return
    if not row.filter(free_for(stylist)).update(
        claimed_by=stylist, claimed_at=now, claimed_until=now + CLAIM
    ):
        raise Refused(f"{row.get().claimed_by} is working on {member}.")


def release(member: Member, stylist: User | None = None) -> bool:
    """False if it is someone else's claim, which only an admin may release."""
    row = Member.objects.filter(pk=member.pk)
    mine = row if stylist is None or stylist.is_admin else row.filter(free_for(stylist))
    return bool(mine.update(claimed_by=None, claimed_at=None, claimed_until=None))


@transaction.atomic
def claim_next(stylist: User, after: Member | None = None) -> Member | None:
    """A draft that waits for confirming, or else whoever is due next. `after` passes one by."""
    take_turn()
    drafted = Member.objects.filter(
        pk__in=Box.objects.filter(state=Box.State.DRAFT).values("member")
    )
    queues = [drafted.order_by("last_box_day", "pk"), due()]
    if after:
        if after.claimant == stylist:
            release(after, stylist)
        later = Q(last_box_day__gt=after.last_box_day) | Q(
            last_box_day=after.last_box_day, pk__gt=after.pk
        )
        queues = [queue.filter(later) for queue in queues] + [
            queue.exclude(pk=after.pk) for queue in queues
        ]
    for queue in queues:
        if member := queue.filter(free_for(stylist)).first():
            claim(member, stylist)
            return member
    return None
