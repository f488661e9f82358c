"""Suggested tags: a product's, their measured accuracy, accepting in bulk, and doubted tags."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.models import Product
from stylespace.core.api.routing import ADMINS, Call, endpoint
from stylespace.core.api.shapes import name, row_id, shape
from tagging.api.shapes import Suggestion
from tagging.ballots import note_peek
from tagging.suggestions import accepting, reporting, showing

Accuracy = shape(
    "SuggestionAccuracy",
    attribute=row_id(help_text="0 is the category."),
    name=name(),
    verdict=s.CharField(),
    examples=s.IntegerField(help_text="Answers learned from, each held out in its turn."),
    accuracy=s.FloatField(allow_null=True),
    commonest=s.FloatField(allow_null=True, help_text="Accuracy of always guessing the commonest."),
    sure=s.IntegerField(help_text="Held-out guesses with a confidence of 0.9 or more."),
    sure_accuracy=s.FloatField(allow_null=True),
    waiting=s.IntegerField(help_text="Unanswered products that have a guess."),
)
Doubt = shape(
    "DoubtedTag",
    sku=name(source="product.sku"),
    attribute=row_id(),
    name=name(),
    tagged=s.CharField(),
    suggested=s.CharField(),
    confidence=s.FloatField(),
)
Accepting = shape(
    "Accepting",
    precision=s.FloatField(min_value=0.9, max_value=1, help_text="As measured, at the least."),
)
Accepted = shape("AcceptedSuggestions", change=s.CharField(help_text="Undo it under changes/."))


@endpoint(ADMINS, lists=Suggestion)
def of_product(call: Call, sku: str) -> Any:
    product = get_object_or_404(Product, sku=sku)
    note_peek(call.user, [product.pk])
    return [suggestion for _, suggestion in showing.Suggester().unanswered([product])]


@endpoint(ADMINS, lists=Accuracy)
def accuracy(call: Call) -> Any:
    return reporting.accuracy()


@endpoint(ADMINS, lists=Doubt, load=reporting.described)
def doubts(call: Call) -> Any:
    """The surest 500. Settle one as any other tag, under products/SKU/review/."""
    return reporting.standing_doubts()


@endpoint(ADMINS, takes=Accepting, gives=Accepted)
def accept(call: Call, attribute: int) -> Any:
    return {"change": accepting.accept(attribute, call.typed["precision"], call.user)}
