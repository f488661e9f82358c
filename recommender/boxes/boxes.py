"""A box's life: draft → confirmed → shipped, or cancelled. Its pieces are reserved throughout."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from catalog import stock
from catalog.models import Product, Variant
from catalog.taxonomy import index
from recommender.candidates import showings
from recommender.engine.history import Kind
from recommender.members import due, events
from recommender.members.events import NewEvent
from recommender.members.fit import Fit
from recommender.models import OPEN, Box, BoxItem, Member
from stylespace.core.errors import Refused
from stylespace.core.jobs.registry import SLOW, JobKind, Progress
from stylespace.core.models import User
from stylespace.core.plurals import count_of
from stylespace.core.turns import take_turn

State = Box.State
ABANDONED = timedelta(hours=24)
MOST_PIECES = 20


def open_box(member: Member) -> Box | None:
    return member.boxes.filter(state__in=OPEN).first()


def expect(box: Box, *states: str) -> None:
    """Takes the transaction's turn, and reads the box again."""
    take_turn()
    box.refresh_from_db()
    if box.state not in states:
        raise Refused(f"This box is {box.get_state_display().lower()} now.")


def draft_for(member: Member, stylist: User | None) -> Box:
    """Her draft, made if need be and claimed for the stylist, inside the caller's transaction."""
    take_turn()
    member.refresh_from_db()
    if member.status != Member.Status.ACTIVE:
        raise Refused(f"{member} is {member.status}, so she gets no box.")
    if stylist:
        due.claim(member, stylist)
    box = open_box(member) or Box(member=member)
    if box.state != State.DRAFT:
        raise Refused(f"{member} already has a {box.get_state_display().lower()} box.")
    box.stylist, box.touched_at = stylist, timezone.now()
    box.save()
    return box


@transaction.atomic
def add(member: Member, product: Product, stylist: User, variant_id: int | None = None) -> BoxItem:
    """Picked by hand, so her profile only warns. With no variant, it takes the one in her size."""
    box = draft_for(member, stylist)
    product.refresh_from_db()
    fit = Fit(member, index.current())
    check = fit.check([product])[product.pk]
    choices = list(product.variants.filter(pk=variant_id)) if variant_id else check.variants
    if not choices or product.status != Product.Status.ACTIVE:
        raise Refused(f"{product}: {(check.ruled_out or ['There is no such variant'])[0].lower()}.")
    if len({variant.size for variant in choices}) > 1 and check.unchecked and not variant_id:
        raise Refused(f"Choose the size of {product}: hers is not known.")
    if box.items.filter(product=product).exists():
        raise Refused(f"{product} is already in her box.")
    if box.items.count() >= MOST_PIECES:
        raise Refused(f"A box holds {MOST_PIECES} pieces at most.")
    if (item := put(box, product, choices[0], suggested=False)) is None:
        raise Refused(f"The last {product} has just gone into another box.")
    item.variant = Variant.objects.get(pk=choices[0].pk)
    item.accepted = fit.objections([item])[item.pk]
    item.save()
    return item


def put(box: Box, product: Product, variant: Variant, suggested: bool) -> BoxItem | None:
    """None if the last unit has gone. It records whether she had been recommended the piece."""
    if not stock.reserve(variant):
        return None
    rank, strategy = showings.place_of(box.member, product.pk)
    return box.items.create(
        product=product,
        variant=variant,
        size=variant.size,
        label=variant.label,
        sku=variant.sku or product.sku,
        price=product.price_of(variant),
        position=(box.items.aggregate(last=Max("position"))["last"] or 0) + 1,
        suggested=suggested,
        rank=rank,
        strategy=strategy,
    )


@transaction.atomic
def remove(item: BoxItem, stylist: User) -> Box:
    """The piece is not suggested for this box again."""
    expect(item.box, State.DRAFT)
    box = draft_for(item.box.member, stylist)
    if BoxItem.objects.filter(pk=item.pk).delete()[0] and item.variant:
        stock.release(item.variant)
    box.passed = (*box.passed, item.product_id)
    box.save()
    return box


def objections(box: Box) -> dict[BoxItem, list[str]]:
    items = list(box.items.select_related("product", "variant"))
    found = Fit(box.member, index.current()).objections(items)
    return {item: found[item.pk] for item in items}


def _refuse_new_objections(box: Box) -> None:
    """Her profile or the stock may have changed since the piece went in."""
    for item, said in objections(box).items():
        if new := [objection for objection in said if objection not in item.accepted]:
            raise Refused(f"{item.product}: {new[0].lower()}. Edit the box, and swap that piece.")


@transaction.atomic
def confirm(box: Box, stylist: User, note: str | None = None) -> None:
    expect(box, State.DRAFT)
    due.claim(box.member, stylist)
    if not box.items.exists():
        raise Refused("The box is empty.")
    _refuse_new_objections(box)
    box.member.refresh_from_db()
    box.state, box.stylist = State.CONFIRMED, stylist
    box.seconds = (box.seconds or 0) + (
        timezone.now() - (box.member.claimed_at or timezone.now())
    ).total_seconds()
    box.note = box.note if note is None else note
    box.save()
    due.release(box.member)


@transaction.atomic
def reopen(box: Box, stylist: User) -> None:
    expect(box, State.CONFIRMED)
    due.claim(box.member, stylist)
    Box.objects.filter(pk=box.pk).update(state=State.DRAFT, touched_at=timezone.now())


@transaction.atomic
def ship(box: Box) -> None:
    expect(box, State.CONFIRMED)
    _refuse_new_objections(box)
    box.state, box.shipped_at = State.SHIPPED, (now := timezone.now())
    box.save()
    events.record(
        NewEvent(box.member_id, i.product_id, Kind.RECEIVED.value, now, item=i.pk)
        for i in box.items.all()
    )


@transaction.atomic
def cancel(box: Box, stylist: User | None) -> None:
    expect(box, State.DRAFT, State.CONFIRMED)
    if stylist:
        due.claim(box.member, stylist)
    for item in box.items.select_related("variant"):
        if item.variant:
            stock.release(item.variant)
    box.state, box.closed_at = State.CANCELLED, timezone.now()
    box.save()
    due.release(box.member)


def move(box: Box, stylist: User, step: str, note: str | None = None) -> None:
    if step == "confirm":
        confirm(box, stylist, note)
    elif step == "ship":
        ship(box)
    elif step in ("reopen", "cancel"):
        (reopen if step == "reopen" else cancel)(box, stylist)
    else:
        raise Refused("Say what to do with the box.")
    box.refresh_from_db()


def cancel_for_inactive(members: Collection[int]) -> None:
    unsent = Box.objects.filter(member__in=members, state__in=[State.DRAFT, State.CONFIRMED])
    for box in unsent.exclude(member__status=Member.Status.ACTIVE):
        cancel(box, None)


def _let_go(progress: Progress) -> str:
    count = 0
    while True:
        with transaction.atomic():
            take_turn()
            old = Box.objects.filter(state=State.DRAFT, touched_at__lt=timezone.now() - ABANDONED)
            if (box := old.first()) is None:
                return f"{count_of(count, 'draft')} let go."
            cancel(box, None)
            count += 1


JOB = JobKind("abandoned-drafts", "Abandoned drafts", SLOW, _let_go, every=600)
