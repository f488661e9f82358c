"""Listing the pairs and deciding on them, and the job, panel and export that go with them."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Case, Q, QuerySet, When

from catalog import products
from catalog.duplicates.models import Duplicate
from catalog.models import Product
from catalog.vision import encoding
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import LONG, JobKind, lazily
from stylespace.core.models import User
from stylespace.core.panels import Panel
from stylespace.core.roles import Request
from stylespace.core.tables.kinds import ExportKind, Wanted
from stylespace.core.turns import take_turn

ARCHIVED = Product.Status.ARCHIVED


def pairs(dismissed: bool = False) -> QuerySet[Duplicate]:
    """The surest first: by photo and text, then by photo, then by text."""
    rows = Duplicate.objects.filter(dismissed=dismissed).select_related("first", "second")
    doubt = Case(When(photo="", then=2), When(text="", then=1), default=0)
    return (
        rows.exclude(first__status=ARCHIVED).exclude(second__status=ARCHIVED).order_by(doubt, "pk")
    )


def dismiss(pair: Duplicate, dismissed: bool = True) -> None:
    Duplicate.objects.filter(pk=pair.pk).update(dismissed=dismissed)
    if not dismissed:  # They may have stopped being alike meanwhile.
        want(JOB.name)


def archive(pair: Duplicate, sku: str, user: User) -> str:
    """Refuses once either is archived, so that two admins cannot archive one each."""
    with transaction.atomic():
        take_turn()
        both = Product.objects.filter(pk__in=[pair.first_id, pair.second_id])
        if both.filter(status=ARCHIVED).exists():
            raise Refused("One of these two has been archived already.")
        if (chosen := both.filter(sku=sku).first()) is None:
            raise Refused(f"Neither of these two has the SKU “{sku}”.")
        return products.set_status([chosen.pk], ARCHIVED, user)


def on_change(**_: Any) -> None:
    want(JOB.name)


def _panel(request: Request, product: Product) -> dict[str, Any] | None:
    if not request.user.can_style:
        return None
    own = pairs().filter(Q(first=product) | Q(second=product))
    twins = [(pair.second if pair.first == product else pair.first, pair) for pair in own]
    return {"twins": twins, "product": product} if twins else None


def rows_of(found: QuerySet[Duplicate]) -> Iterator[tuple[str, ...]]:
    columns = ("first__sku", "second__sku", "photo", "text", "first__title", "second__title")
    return iter(sorted(found.values_list(*columns)))


def _rows(wanted: Wanted) -> Iterator[tuple[str, ...]]:
    return (row for row in rows_of(pairs()) if wanted.keeps(row[0]) or wanted.keeps(row[1]))


JOB = JobKind(
    "duplicates",
    "Duplicates",
    LONG,
    lazily("catalog.duplicates.finding.find"),
    quiet=10,
    patience=600,
    setup=encoding.MODEL.setup,
)
PANEL = Panel("catalog/duplicates_panel.html", _panel, position=5, place="beside")
EXPORT = ExportKind(
    "duplicates",
    "pairs of products that seem to be one",
    ("sku", "duplicate_sku", "photo", "text", "title", "duplicate_title"),
    _rows,
    listed="sku",
    needs=(encoding.JOB.name, JOB.name),
)
