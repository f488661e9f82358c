"""Reordering the taxonomy, and previewing and making a merge, split, move or retirement."""

from typing import Any

from django import forms
from rest_framework import serializers as s

from catalog.api.products import Tile
from catalog.taxonomy import restructuring
from stylespace.core.api.routing import ADMINS, Call, endpoint
from stylespace.core.api.shapes import checked, names, row_id, row_ids, seen, shape
from stylespace.core.errors import Stale, fingerprint
from tagging import splitting
from tagging.views.restructuring import chosen, step_for
from tagging.views.taxonomy import attribute_or_404, value_or_404

Shift = shape("Shift", step=s.ChoiceField([-1, 1], help_text="-1 is one place up."))
Plan = shape(
    "RestructuringPlan",
    action=s.ChoiceField(["merge", "split", "move", "retire", "restore"]),
    values=row_ids(default=list, help_text="With none, it acts on the attribute itself."),
)
Order = shape(
    "Restructuring",
    Plan,
    to=row_id(required=False, help_text="The value or attribute to merge into, or move to."),
    names=names(required=False, help_text="The values to split it into."),
    seen=seen(),
)
Preview = shape(
    "RestructuringPreview",
    effect=s.CharField(),
    votes=s.IntegerField(),
    products=s.IntegerField(),
    sample=Tile(many=True),
    seen=s.CharField(),
)


@endpoint(ADMINS, takes=Shift)
def shift_attribute(call: Call, pk: int) -> None:
    restructuring.shift(attribute_or_404(pk), call.typed["step"], call.user)


@endpoint(ADMINS, takes=Shift)
def shift_value(call: Call, pk: int) -> None:
    restructuring.shift(value_or_404(pk), call.typed["step"], call.user)


@endpoint(ADMINS, takes=Plan, gives=Preview)
def preview(call: Call, pk: int) -> Any:
    """What it would touch. Nothing is changed."""
    attribute, values, rows = chosen(pk, call.typed["values"])
    return splitting.touched(rows)._asdict() | {
        "effect": step_for(call.typed["action"], attribute, values, call.user).effect,
        "seen": fingerprint(*rows),
    }


@endpoint(ADMINS, takes=Order)
def make(call: Call, pk: int) -> None:
    """It is logged under `changes/`, and can be undone."""
    attribute, values, rows = chosen(pk, call.typed["values"])
    if "seen" in call.typed and call.typed["seen"] != fingerprint(*rows):
        raise Stale
    step = step_for(call.typed["action"], attribute, values, call.user)
    form: type[forms.Form] = type("StepForm", (forms.Form,), dict(step.fields))
    step.make(checked(form, call.typed).cleaned_data)
