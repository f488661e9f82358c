"""Reading and editing attributes and values."""

from typing import Any

from django.db import transaction
from rest_framework import serializers as s

from catalog.api.photos import Upload
from catalog.models import Attribute, Value
from catalog.taxonomy import editing, index, starter
from stylespace.core.api.routing import ADMINS, STAFF, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, name, names, row_id, row_ids, shape
from stylespace.core.errors import fingerprint
from tagging import examples, proposals, splitting
from tagging.views.forms import (
    AttributeForm,
    NewAttributeForm,
    NewValueForm,
    ValueForm,
    attribute_as_typed,
)
from tagging.views.taxonomy import attribute_or_404, value_or_404

_CONDITION = "Ask it only after these answers of one attribute: “value ID”, or “any ID” of it."
Defined = shape(
    "Defined",
    id=row_id(),
    name=name(),
    definition=s.CharField(),
    retired=s.BooleanField(),
    merged_into=row_id(source="merged_into_id", allow_null=True),
    seen=s.CharField(),
)
AttributeRow = shape(
    "Attribute",
    Defined,
    kind=s.CharField(),
    categories=row_ids(),
    condition=names(),
    version=row_id(),
)
ValueRow = shape(
    "Value",
    Defined,
    attribute=row_id(source="attribute_id"),
    synonyms=names(),
    examples=names(help_text="Photos' digests."),
    products=s.IntegerField(required=False),
)
Which = shape(
    "TaxonomyFilter",
    former=s.BooleanField(default=False, help_text="Retired and merged ones instead."),
)
AttributeEdit = form_shape(
    "AttributeEdit",
    AttributeForm,
    kind=s.ChoiceField(Attribute.Kind.values),
    condition=names(required=False, help_text=_CONDITION),
)
NewAttribute = shape("NewAttribute", AttributeEdit, values=names(required=False), seen=None)
NewValue = form_shape("NewValue", NewValueForm, synonyms=names(required=False), seen=None)
ValueEdit = form_shape(
    "ValueEdit",
    ValueForm,
    synonyms=names(required=False),
    examples=names(
        required=False, max_length=examples.MOST, help_text="Its own, or its products' covers."
    ),
)


def _value(row: Value) -> dict[str, Any]:
    return vars(row) | {"seen": fingerprint(row)}


@endpoint(STAFF, takes=Which, lists=AttributeRow)
def attributes(call: Call) -> Any:
    taxonomy = index.current()
    former = [row for row in taxonomy.all_attributes.values() if row not in taxonomy.attributes]
    return [
        attribute_as_typed(row) for row in (former if call.typed["former"] else taxonomy.attributes)
    ]


@endpoint(STAFF, gives=AttributeRow)
def attribute(call: Call, pk: int) -> Any:
    """One that was merged gives the attribute that it is now part of."""
    return attribute_as_typed(attribute_or_404(pk))


@endpoint(ADMINS, takes=NewAttribute, gives=AttributeRow, status=201)
def add_attribute(call: Call) -> Any:
    added = editing.add_attribute(user=call.user, **checked(NewAttributeForm, call.typed).typed())
    return attribute_as_typed(attribute_or_404(added.pk))


@endpoint(ADMINS, takes=AttributeEdit, gives=AttributeRow)
def edit_attribute(call: Call, pk: int) -> Any:
    row = attribute_or_404(pk)
    form = checked(AttributeForm, attribute_as_typed(row) | call.typed)
    editing.edit_row(row, call.user, form.cleaned_data["seen"], **form.typed())
    return attribute_as_typed(attribute_or_404(pk))


@endpoint(ADMINS)
def load_starter(call: Call) -> None:
    """Loads the starter taxonomy for jewelry."""
    starter.load()


@endpoint(STAFF, takes=Which, lists=ValueRow)
def values(call: Call, pk: int) -> Any:
    taxonomy, owner = index.current(), attribute_or_404(pk)
    usage, rows = splitting.usage(owner), taxonomy.values(owner)
    if call.typed["former"]:
        rows = [row for row in taxonomy.values_by_attribute.get(owner.pk, []) if row not in rows]
    return [_value(row) | {"products": usage.get(row.pk, 0)} for row in rows]


@endpoint(ADMINS, takes=NewValue, gives=ValueRow, status=201)
@transaction.atomic
def add_value(call: Call, pk: int) -> Any:
    owner, form = attribute_or_404(pk), checked(NewValueForm, call.typed)
    added = editing.add_value(owner, user=call.user, **form.typed())
    if form.cleaned_data["backfill"]:
        proposals.backfill_value(added, call.user)
    return _value(value_or_404(added.pk))


@endpoint(ADMINS, takes=ValueEdit, gives=ValueRow)
def edit_value(call: Call, pk: int) -> Any:
    row = value_or_404(pk)
    form = checked(ValueForm, _value(row) | call.typed)
    photos = examples.chosen(row, call.typed.get("examples", row.examples))
    editing.edit_row(row, call.user, form.cleaned_data["seen"], **form.typed(), examples=photos)
    return _value(value_or_404(pk))


@endpoint(ADMINS, takes=Upload, gives=ValueRow)
def add_example(call: Call, pk: int) -> Any:
    row = value_or_404(pk)
    photos = examples.chosen(row, row.examples, [call.typed["photo"]])
    editing.edit_row(row, call.user, fingerprint(row), row.name, examples=photos)
    return _value(value_or_404(pk))
