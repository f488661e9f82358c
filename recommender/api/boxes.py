"""The desk's work, over the API."""

from typing import Any

from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.files.skus import find_one
from catalog.models import Product
from recommender.api.members import Profile, spelled
from recommender.boxes import boxes, drafting, feedback, suggesting
from recommender.boxes.feedback import Verdict
from recommender.candidates import outcomes
from recommender.candidates.desk import Desk
from recommender.members import due
from recommender.members.comments import CHARACTERS
from recommender.models import Box, BoxItem, Member
from recommender.space import stages
from stylespace.core.api.routing import STYLISTS, Call, endpoint
from stylespace.core.api.shapes import model_shape, name, names, row_id, shape
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want

_UNSENT = "Only of one box that has not been shipped."
Item = model_shape(
    "ItemShape",
    BoxItem,
    "id sku size price suggested rank strategy reaction outcome comment",
    product=s.CharField(source="product.sku"),
    warnings=names(required=False, help_text=_UNSENT),
    unchecked=names(required=False, help_text=_UNSENT),
)
BoxShape = model_shape(
    "BoxShape",
    Box,
    "id state note created_at shipped_at closed_at",
    member=s.CharField(source="member.code"),
    items=Item(many=True),
)
Which = shape("BoxFilter", state=name(required=False), member=name(required=False))
Picking = shape(
    "Picking",
    sku=name(required=False, help_text="Left out, a box is suggested."),
    size=name(required=False, help_text="Left out, it is her own."),
)
Passing = shape("Passing", after=name(required=False, help_text="A member to pass by."))
Step = shape(
    "Step",
    step=s.ChoiceField(["confirm", "reopen", "ship", "cancel"]),
    note=s.CharField(max_length=CHARACTERS, allow_blank=True, required=False),
)
VerdictShape = shape(
    "VerdictShape",
    item=row_id(),
    reaction=s.ChoiceField(BoxItem.Reaction.choices, allow_blank=True, required=False),
    outcome=s.ChoiceField(BoxItem.Outcome.choices, allow_blank=True, required=False),
    comment=s.CharField(max_length=CHARACTERS, allow_blank=True, required=False),
)
Feedback = shape(
    "Feedback",
    items=s.ListField(child=VerdictShape(), max_length=boxes.MOST_PIECES, default=list),
    close=s.BooleanField(default=False, help_text="Returns every piece that has no outcome."),
)
Results = shape(
    "Results",
    **{key: s.ListField(child=s.DictField(), required=False) for key in ("reactions", "dislikes")},
    **{key: s.DictField(required=False) for key in ("visits", "taken", "seconds")},
)


def _shown(box: Box) -> Box:
    items = Prefetch("items", BoxItem.objects.select_related("product", "variant"))
    box = Box.objects.select_related("member").prefetch_related(items).get(pk=box.pk)
    if box.shipped_at is None:
        for item, piece in Desk(box.member).boxed(list(box.items.all())):
            vars(item).update(warnings=piece.warnings, unchecked=piece.check.unchecked)
    return box


@endpoint(STYLISTS, takes=Which, lists=BoxShape)
def every(call: Call) -> Any:
    fields = {"state": "state", "member": "member__code"}
    found = Box.objects.filter(**{fields[key]: value for key, value in call.typed.items()})
    return found.prefetch_related("member", "items__product").order_by("-pk")


@endpoint(STYLISTS, takes=Passing, gives=Profile, or_nothing=True)
def next_member(call: Call) -> Any:
    """Claims whoever is next in the queue, if anyone is."""
    member = due.claim_next(call.user, Member.objects.filter(code=call.typed.get("after")).first())
    return spelled([member])[0] if member else None


@endpoint(STYLISTS)
def claim(call: Call, member: str) -> None:
    due.claim(get_object_or_404(Member, code=member), call.user)


@endpoint(STYLISTS)
def release(call: Call, member: str) -> None:
    if not due.release(get_object_or_404(Member, code=member), call.user):
        raise Refused("Another stylist has claimed her.")


@endpoint(STYLISTS, takes=Picking, gives=BoxShape)
def draft(call: Call, member: str) -> Box:
    """Puts a piece in her draft, or fills it with suggestions."""
    hers, typed = get_object_or_404(Member, code=member), call.typed
    if "sku" not in typed:
        return _shown(suggesting.suggest(hers, call.user))
    product, variant = Product.objects.get(pk=find_one(typed["sku"])), None
    if "size" in typed:
        if not (sized := product.variants.filter(size__iexact=typed["size"])):
            raise Refused(f"{product} does not come in size {typed['size']}.")
        variant = max(sized, key=lambda variant: variant.available).pk
    return _shown(boxes.add(hers, product, call.user, variant).box)


@endpoint(STYLISTS, gives=BoxShape)
def one(call: Call, pk: int) -> Box:
    return _shown(get_object_or_404(Box, pk=pk))


@endpoint(STYLISTS, takes=Step, gives=BoxShape)
def move(call: Call, pk: int) -> Box:
    box = get_object_or_404(Box, pk=pk)
    boxes.move(box, call.user, **call.typed)
    return _shown(box)


@endpoint(STYLISTS, takes=Feedback, gives=BoxShape)
def give_feedback(call: Call, pk: int) -> Box:
    """Gives or corrects her feedback, and says what became of each piece."""
    box = get_object_or_404(Box, pk=pk)
    verdicts = {said.pop("item"): Verdict(**said) for said in call.typed["items"]}
    feedback.give(box, verdicts, call.typed["close"])
    return _shown(box)


@endpoint(STYLISTS, gives=BoxShape)
def swap(call: Call, pk: int) -> Box:
    """Swaps it for the next best piece."""
    return _shown(suggesting.swap(get_object_or_404(BoxItem, pk=pk), call.user))


@endpoint(STYLISTS, gives=BoxShape)
def remove(call: Call, pk: int) -> Box:
    return _shown(boxes.remove(get_object_or_404(BoxItem, pk=pk), call.user))


@endpoint(STYLISTS, gives=shape("Drafting", job=s.CharField()), status=202)
def draft_all(call: Call) -> Any:
    """Drafts a box for every due member, in a job."""
    want(drafting.JOB.name)
    return {"job": drafting.JOB.name}


@endpoint(STYLISTS, gives=Results)
def results(call: Call) -> Any:
    """The report on whether the recommendations work. It is empty until its job has run."""
    return stages.figures(outcomes.JOB.name)
