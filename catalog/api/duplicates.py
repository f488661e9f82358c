"""Products that seem to be listed twice."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.api.products import Tile
from catalog.duplicates import reviewing
from catalog.duplicates.models import Duplicate
from stylespace.core.api.routing import ADMINS, Call, endpoint
from stylespace.core.api.shapes import name, names, row_id, shape

Pair = shape(
    "Duplicate",
    id=row_id(),
    first=Tile(),
    second=Tile(),
    photo=name(help_text="“file”, “copy” or empty."),
    text=name(help_text="“text”, “title” or empty."),
    evidence=names(),
    dismissed=s.BooleanField(),
)
Which = shape("DuplicateFilter", dismissed=s.BooleanField(default=False))


@endpoint(ADMINS, takes=Which, lists=Pair)
def pair_list(call: Call) -> Any:
    """The surest first. A pair leaves the list while either product is archived."""
    return reviewing.pairs(**call.typed)


@endpoint(ADMINS, takes=shape("DuplicateVerdict", dismissed=s.BooleanField()))
def dismiss(call: Call, pk: int) -> None:
    """Says that they are not duplicates, or takes that back."""
    reviewing.dismiss(get_object_or_404(Duplicate, pk=pk), **call.typed)


@endpoint(ADMINS, takes=shape("DuplicateArchive", sku=name()))
def archive(call: Call, pk: int) -> None:
    """Archives one of the two. The change log can undo it."""
    reviewing.archive(get_object_or_404(Duplicate, pk=pk), call.typed["sku"], call.user)
