"""A tagger's own progress, skipped products and earlier answers."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.models import Product
from stylespace.core.api.routing import TAGGERS, Call, endpoint
from stylespace.core.api.shapes import name, row_id, shape
from tagging import floor
from tagging.api.shapes import Item
from tagging.queue import claims

Difference = shape(
    "Difference",
    sku=name(source="product.sku"),
    attribute=row_id(source="attribute.pk"),
    yours=s.CharField(source="hers"),
    accepted=s.CharField(),
    source=s.CharField(),
)
Progress = shape(
    "OwnProgress",
    **{figure: s.IntegerField() for figure in ("today", "in_all", "gold_right", "gold_asked")},
    seconds=s.FloatField(allow_null=True, help_text="Your median for a product."),
    differences=Difference(many=True),
)
Chosen = shape("ChosenItem", Item, answers=s.DictField(help_text="Your own, by attribute."))


@endpoint(TAGGERS, gives=Progress)
def progress(call: Call) -> Any:
    """What you later say of the products under `differences` no longer counts as blind."""
    return floor.progress(call.user)


@endpoint(TAGGERS)
def bring_back(call: Call) -> None:
    """Puts the products that you skipped back in your queue."""
    claims.bring_back_skipped(call.user)


@endpoint(TAGGERS, gives=Chosen)
def chosen(call: Call, sku: str) -> Any:
    """A product to tag outside the queue. Send its ballot as `chosen`."""
    return floor.chosen_item(get_object_or_404(Product, sku=sku), call.user)
