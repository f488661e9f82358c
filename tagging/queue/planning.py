"""Keeps the index of open questions in step with votes, products, campaigns and the taxonomy."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from catalog.models import Product
from stylespace.core import bulk
from stylespace.core.fields import unpack
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import SLOW, JobKind, Progress
from stylespace.core.plurals import HAS, count_of
from stylespace.core.rows import Rows
from stylespace.core.turns import take_turn
from tagging.models import Reason, Task
from tagging.queue.campaigns import JOB_NAME
from tagging.queue.needs import Needs
from tagging.suggestions import guesses

_COLUMNS = ("product", "campaign", "first", "attributes", "voters")


def listed(ids: Iterable[int]) -> str:
    return f",{','.join(map(str, sorted(ids)))},"


def _differences(products: Sequence[int]) -> tuple[dict[int, int], list[tuple[Any, ...]]]:
    """The stored tasks that must go (with their products), and the rows that are missing."""
    needs, groups = Needs(products), defaultdict(list)
    for product in products:
        for need in needs.of(product):
            if need.in_scope:
                first = need.reason in (Reason.FIRST, Reason.RETAG) and not need.voters
                groups[product, need.campaign, first, need.voters].append(need.attribute)
    wanted = {(*key[:3], listed(attributes), listed(key[3])) for key, attributes in groups.items()}
    rows = Rows(Task, product__in=products).values("pk", *_COLUMNS)
    stored = {row[0]: row[1:] for row in rows}
    gone = {pk: row[0] for pk, row in stored.items() if row not in wanted}
    return gone, sorted(wanted - set(stored.values()))


def plan(products: Sequence[int]) -> None:
    """For up to a chunk of products, in a transaction that has taken its turn."""
    gone, missing = _differences(products)
    for chunk in bulk.chunks(gone):
        Rows(Task, pk__in=chunk).delete()
    guessed = guesses.current()
    rows = ((*row, guessed.sureness(row[0], _unlisted(row[3])) * row[2]) for row in missing)
    bulk.insert(Task, [*_COLUMNS, "sureness"], rows)


def _unlisted(text: str) -> tuple[int, ...]:
    return unpack(text.strip(","))


def reorder() -> None:
    """After new suggestions, so that what the machine is least sure of is asked first."""
    guessed, moved = guesses.current(), defaultdict(list)
    tasks = Task.objects.filter(first=True).values_list("pk", "product", "attributes", "sureness")
    for pk, product, attributes, was in list(tasks):
        if (now := guessed.sureness(product, _unlisted(attributes))) != was:
            moved[now].append(pk)
    for sureness, ids in moved.items():
        for chunk in bulk.chunks(ids):
            with transaction.atomic():
                take_turn()
                Task.objects.filter(pk__in=chunk).update(sureness=sureness)


def on_products_saved(products: Sequence[int], **_: Any) -> None:
    """Many are left to the job, so that an import does not hold other writers up."""
    if len(products) > 200:
        ask()
    else:
        plan(products)


def ask(**_: Any) -> None:
    want(JOB_NAME)


def _plan_everything(progress: Progress) -> str:
    everything = list(Product.objects.order_by("pk").values_list("pk", flat=True))
    # Looked at first without a lock, since most are right.
    wrong = (some for some in bulk.chunks(everything, 500) if any(_differences(some)))
    for products in bulk.paced(wrong):
        with transaction.atomic():
            take_turn()
            plan(products)
            progress(bisect(everything, products[0]), len(everything))
    waiting = Task.objects.values("product").distinct().count()
    return f"{count_of(waiting, 'product', HAS)} open questions."


JOB = JobKind(JOB_NAME, "Tagging queue", SLOW, _plan_everything, quiet=0.2, patience=20)
