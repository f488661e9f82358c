"""A product's tags, and flagging, ruling on and vouching for them."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.api.products import Tile
from catalog.models import Product
from catalog.products import for_tiles, skus_of
from stylespace.core.api.routing import ADMINS, STAFF, Call, endpoint
from stylespace.core.api.shapes import name, names, row_id, row_ids, shape
from tagging import review
from tagging.models import Ruling
from tagging.views import panel
from tagging.views.review import question_context
from tagging.views.taxonomy import attribute_or_404

Label = shape("Label", id=row_id(), name=name())
Tags = shape(
    "ProductTags",
    attribute=Label(),
    values=Label(many=True),
    source=s.CharField(),
    disputed=s.BooleanField(),
)
Flag = shape(
    "Flag", attribute=row_id(), note=s.CharField(max_length=2_000, allow_blank=True, default="")
)
Waiting = shape("WaitingQuestion", sku=name(), attribute=row_id())
Question = shape(
    "ReviewQuestion",
    attribute=Label(),
    standing=row_ids(),
    source=s.CharField(),
    choices=shape("ReviewChoice", values=Label(many=True), backers=names())(many=True),
    remarks=s.ListField(child=s.CharField()),
    seen=row_id(help_text="The last ruling, or 0."),
)
Decision = shape(
    "Decision",
    values=row_ids(allow_null=True, help_text="Empty is “none of these”. Null hands it back."),
    seen=row_id(required=False, help_text="If someone has ruled since, nothing is saved."),
)


@endpoint(STAFF, lists=Tags)
def tags(call: Call, sku: str) -> Any:
    """A tagger sees an answer only once she has given her own."""
    return panel.rows(call.user, get_object_or_404(Product, sku=sku))


@endpoint(STAFF, takes=Flag)
def flag(call: Call, sku: str) -> None:
    """Asks an admin to review a tag."""
    product, attribute = (
        get_object_or_404(Product, sku=sku),
        attribute_or_404(call.typed["attribute"]),
    )
    review.flag(product, attribute, call.user, call.typed["note"])


def _as_rows(questions: list[tuple[int, int]]) -> list[dict[str, Any]]:
    skus = skus_of(product for product, _ in questions)
    return [{"sku": skus[pk], "attribute": attribute} for pk, attribute in questions]


@endpoint(
    ADMINS,
    takes=shape("ReviewFilter", attribute=row_id(required=False)),
    lists=Waiting,
    load=_as_rows,
)
def waiting(call: Call) -> Any:
    """Flagged questions, then disputed ones."""
    return [q for q in review.waiting() if q[1] == call.typed.get("attribute", q[1])]


@endpoint(ADMINS, gives=Question)
def question(call: Call, sku: str, attribute: int) -> Any:
    """Who said what."""
    return question_context(
        call.user, get_object_or_404(Product, sku=sku), attribute_or_404(attribute)
    )


@endpoint(ADMINS, takes=Decision, gives=shape("Ruling", id=row_id()), status=201)
def rule(call: Call, sku: str, attribute: int) -> Ruling:
    product = get_object_or_404(Product, sku=sku)
    return review.rule(product.pk, attribute_or_404(attribute), user=call.user, **call.typed)


@endpoint(ADMINS)
def undo(call: Call, pk: int) -> None:
    review.undo(get_object_or_404(Ruling, pk=pk))


@endpoint(ADMINS, lists=Tile)
def gold(call: Call) -> Any:
    """The products whose answers are known, and which are put to every tagger."""
    return for_tiles(Product.objects.filter(gold__isnull=False)).order_by("pk")


@endpoint(ADMINS, takes=shape("Gold", gold=s.BooleanField()))
def set_gold(call: Call, sku: str) -> None:
    review.set_gold(get_object_or_404(Product, sku=sku), call.typed["gold"], call.user)
