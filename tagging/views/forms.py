"""The forms that describe attributes and values."""

from typing import Any

from django import forms

from catalog.models import Attribute
from catalog.taxonomy import index
from catalog.views.fields import NamesField, TicksField
from stylespace.core import limits
from stylespace.core.errors import fingerprint


class DefinedForm(forms.Form):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS)
    definition = forms.CharField(
        max_length=2_000,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One line that tells it from its neighbours. Taggers see it as they answer.",
    )
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def typed(self) -> dict[str, Any]:
        """The fields that go on the row."""
        return {k: v for k, v in self.cleaned_data.items() if k not in ("seen", "backfill")}


def _conditions() -> list[tuple[str, Any]]:
    taxonomy = index.current()
    return [
        (
            a.name,
            [(f"any {a.pk}", f"{a}: any value")]
            + [(f"value {v.pk}", v.name) for v in taxonomy.values(a)],
        )
        for a in taxonomy.attributes
    ]


def attribute_as_typed(row: Attribute) -> dict[str, Any]:
    """What its form starts from."""
    taxonomy = index.current()
    condition = [f"value {pk}" for pk in taxonomy.resolved(row.parent_values)]
    if row.parent_id and not condition:
        condition = [f"any {taxonomy.attribute(row.parent_id).pk}"]
    scope = sorted(taxonomy.scope(row))
    return vars(row) | {"categories": scope, "condition": condition, "seen": fingerprint(row)}


class AttributeForm(DefinedForm):
    kind = forms.ChoiceField(
        label="It takes", choices=Attribute.Kind.choices, widget=forms.RadioSelect
    )
    categories = TicksField(
        "categories",
        label="Ask it of",
        help_text="With none ticked, it is asked of every category.",
    )
    condition = forms.MultipleChoiceField(
        label="Ask it only after one of these answers",
        choices=_conditions,
        required=False,
        widget=forms.SelectMultiple({"size": 6}),
        help_text="From one attribute. Ctrl-click for several or for none, which always asks it.",
    )

    def clean(self) -> dict[str, Any]:
        taxonomy, typed = index.current(), self.cleaned_data
        chosen = [(kind, int(pk)) for kind, pk in map(str.split, typed.pop("condition", []))]
        parents = {pk if kind == "any" else taxonomy.value(pk).attribute_id for kind, pk in chosen}
        if len(parents) > 1:
            raise forms.ValidationError("The condition's answers must all be of one attribute.")
        values = () if "any" in dict(chosen) else tuple(sorted(pk for _, pk in chosen))
        return typed | {"parent_id": next(iter(parents), None), "parent_values": values}


class NewAttributeForm(AttributeForm):
    values = NamesField(
        max_length=20_000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One a line, or parted by commas. A yes-or-no attribute needs none.",
    )
    field_order = ["name", "definition", "kind", "values"]


class ValueForm(DefinedForm):
    synonyms = NamesField(
        max_length=2_000, required=False, help_text="Other names, parted by commas."
    )


class NewValueForm(ValueForm):
    backfill = forms.BooleanField(
        label="Ask again about products that were answered before this value existed",
        required=False,
    )
