"""Handing products to taggers, so that two never hold the same one."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import BooleanField, Exists, OuterRef, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from catalog.models import Attribute, Product, Value
from stylespace.core import bulk
from stylespace.core.models import User
from stylespace.core.rows import Rows
from stylespace.core.turns import take_turn
from tagging import review
from tagging.models import Ballot, Claim, Gold, Reason, Skip, Task, Vote
from tagging.queue import planning
from tagging.queue.needs import Needs
from tagging.suggestions import guesses

CLAIM = timedelta(minutes=10)
SKIP = timedelta(hours=12)
COUNTED = 5_000
GOLD_EVERY, FIRST_GOLD = 15, 4

Asked = dict[int, int]  # The reason for each attribute.


# In SQL, since the ORM took a sixth of a request's time to word them.
_OPEN = """voters NOT LIKE %s AND product_id NOT IN (
    SELECT product_id FROM tagging_skip WHERE tagger_id = %s AND until > %s)"""
# A page is “tab:load”. A reload gets the same products again; her other tabs do not.
_UNCLAIMED = """product_id NOT IN (
    SELECT product_id FROM tagging_claim WHERE "exclusive" AND until > %s
    AND NOT (tagger_id = %s AND (page IN ('', %s) OR substr(page, 1, %s) = %s)))"""


def open_to(tagger: User, page: str | None = None) -> QuerySet[Task]:
    """With `page`, less those that are claimed anywhere else."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    sql, given = _OPEN, [f"%,{tagger.pk},%", tagger.pk, now]
    if page is not None:
        tab = f"{page.partition(':')[0]}:"
        sql, given = f"{sql} AND {_UNCLAIMED}", [*given, now, tagger.pk, page, len(tab), tab]
    return Task.objects.filter(RawSQL(sql, given, BooleanField()))


def waiting(tasks: QuerySet[Task]) -> str:
    """How many products they are for, counted no further than anyone would tag in a day."""
    count = tasks.values("product").distinct()[: COUNTED + 1].count()
    return f"{min(count, COUNTED):,}{'+' * (count > COUNTED)}"


@transaction.atomic
def take(
    tagger: User, page: str, count: int, have: Collection[int] = (), about: Value | None = None
) -> dict[int, Asked]:
    """Claims up to `count` products beyond those that she has. With `about`, for the grid."""
    take_turn()
    tasks = open_to(tagger, page)
    if about:
        tasks = tasks.filter(attributes__contains=f",{about.attribute_id},")
        if about.attribute.kind != Attribute.Kind.YES_NO:
            # Second opinions need the whole question.
            asked = Vote.objects.filter(product=OuterRef("product"), about=about.pk, current=True)
            tasks = tasks.filter(~Exists(asked), first=True)
    taken: dict[int, Asked] = {}
    passed = set(have)
    for _ in range(20):  # A round falls short only if it lost a race, or met a stale task.
        short = count - len(taken)
        if not short or not (products := _first_in_line(tasks, passed, short, about)):
            break
        passed.update(products)
        held = hold(tagger, page, products)
        needs = Needs(held)
        taken |= {
            pk: questions for pk in held if (questions := _questions(needs, pk, tagger, about))
        }
        if stale := [pk for pk in held if pk not in taken]:
            release(tagger, stale)
            planning.plan(stale)
    if taken and not about:
        taken = _with_gold(taken, tagger, page, have, needs)
    for pk, reasons in taken.items():
        Rows(Claim, tagger=tagger.pk, product=pk).update(reasons=reasons)
    return taken


def _first_in_line(
    tasks: QuerySet[Task], passed: set[int], count: int, about: Value | None
) -> list[int]:
    """What the machine is least sure of or, for the grid, likeliest to have the value."""
    found: dict[int, None] = {}
    if passed:
        tasks = tasks.exclude(product__in=passed)
    for chunk in bulk.chunks(_likeliest(about) if about else (), 500):
        waiting = set(tasks.filter(product__in=chunk, first=True).values_list("product", flat=True))
        found |= dict.fromkeys(pk for pk in chunk if pk in waiting)
        if len(found) >= count:
            break
    queue = tasks.order_by("-campaign_id", "first", "sureness", "product_id")
    found |= dict.fromkeys(queue.values_list("product", flat=True)[: 4 * count])
    return list(found)[:count]


def _likeliest(about: Value) -> Iterator[int]:
    """Less the blind sample, whose place on the page would give the suggestion away."""
    needs, likely = Needs([]), guesses.current().likeliest(about.attribute_id, about.pk)
    return (pk for pk in likely if not needs.may_be_blind(pk, about.attribute))


def _questions(needs: Needs, product: int, tagger: User, about: Value | None) -> Asked:
    """Those of the newest campaign that has any for her."""
    hers = [need for need in needs.of(product) if tagger.pk not in need.voters]
    if about:
        hers = [need for need in hers if need.attribute == about.attribute_id]
    campaign = next((need.campaign for need in hers if need.in_scope), None)
    guessed = guesses.current()
    return {
        need.attribute: int(
            Reason.SUGGESTED
            if not need.blind and guessed.of(product, need.attribute)
            else need.reason
        )
        for need in hers
        if need.campaign == campaign
    }


def _with_gold(
    taken: dict[int, Asked], tagger: User, page: str, have: Collection[int], needs: Needs
) -> dict[int, Asked]:
    before = Rows(Ballot, tagger=tagger.pk).count() + len(have)
    place = (FIRST_GOLD - before) % GOLD_EVERY
    if place >= len(taken):
        return taken
    seen = Vote.objects.filter(tagger=tagger, product=OuterRef("product"))
    skipped = Skip.objects.filter(tagger=tagger).values("product")
    unseen = Gold.objects.filter(~Exists(seen), product__status=Product.Status.ACTIVE)
    unseen = unseen.exclude(product__in=[*have, *taken]).exclude(product__in=skipped)
    asked = {a.pk for r in needs.campaigns if not r.campaign.paused for a in r.attributes}
    for product, known in review.known_answers(
        list(unseen.order_by("pk").values_list("pk", flat=True)[:50])
    ).items():
        if questions := asked & known.keys():
            hold(tagger, page, [product], exclusive=False)
            items = list(taken.items())
            items.insert(place, (product, dict.fromkeys(questions, Reason.GOLD.value)))
            return dict(items)
    return taken


def hold(tagger: User, page: str, products: Sequence[int], exclusive: bool = True) -> list[int]:
    """Returns those that she now holds. The database's constraint settles a race."""
    now = timezone.now()
    others = Rows(Claim, product__in=products, exclusive=True).values("pk", "until")
    if lapsed := [pk for pk, until in others if until <= now]:
        Rows(Claim, pk__in=lapsed).update(exclusive=False)
    hers = Rows(Claim, product__in=products, tagger=tagger.pk)
    hers.delete()
    terms = {"tagger": tagger.pk, "page": page, "exclusive": exclusive, "until": now + CLAIM}
    bulk.insert(
        Claim, ["product", "reasons", *terms], ((pk, {}, *terms.values()) for pk in products)
    )
    held = set(hers.flat("product"))
    return [pk for pk in products if pk in held]


def renew(tagger: User, products: Collection[int]) -> list[int]:
    """Extends her claims. Returns the products that have passed to someone else meanwhile."""
    hers = Claim.objects.filter(tagger=tagger, product__in=products)
    hers.filter(exclusive=True).update(until=timezone.now() + CLAIM)
    lapsed = hers.filter(exclusive=False, product__gold=None)
    return list(lapsed.values_list("product", flat=True))


def release(tagger: User, products: Collection[int], skipped: Collection[int] = ()) -> None:
    Rows(Claim, tagger=tagger.pk, product__in=products).delete()
    until = timezone.now() + SKIP
    Skip.objects.bulk_create(Skip(product_id=pk, tagger=tagger, until=until) for pk in skipped)


def leave(tagger: User, page: str, keep: Collection[int]) -> None:
    """Her page has closed. It keeps only the products whose answers it has yet to send."""
    Claim.objects.filter(tagger=tagger, page=page).exclude(product__in=keep).update(
        until=timezone.now()
    )


def bring_back_skipped(tagger: User, products: Collection[int] = ()) -> None:
    hers = Skip.objects.filter(tagger=tagger)
    (hers.filter(product__in=products) if products else hers).delete()
