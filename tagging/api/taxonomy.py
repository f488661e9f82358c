"""Reading and editing attributes and values."""

from typing import Any

from django.db import transaction
from django.db.models import Count
from rest_framework import serializers as s

from catalog.api.photos import Upload
from catalog.models import Attribute, Tag, Value
from catalog.taxonomy import editing, index, starter
from stylespace.core import images
from stylespace.core.api.routing import ADMINS, STAFF, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, name, names, row_id, row_ids, shape
from stylespace.core.errors import Refused, fingerprint
from tagging import proposals
from tagging.views.forms import AttributeForm, NewAttributeForm, NewValueForm, ValueForm
from tagging.views.taxonomy import EXAMPLES, attribute_or_404, value_or_404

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
        required=False, max_length=EXAMPLES, help_text="Its own, or its products' covers."
    ),
)


def _attribute(row: Attribute) -> dict[str, Any]:
    taxonomy = index.current()
    condition = [f"value {pk}" for pk in taxonomy.resolved(row.parent_values)]
    if row.parent_id and not condition:
        condition = [f"any {taxonomy.attribute(row.parent_id).pk}"]
    scope = sorted(taxonomy.scope(row))
    return vars(row) | {"categories": scope, "condition": condition, "seen": fingerprint(row)}


def _value(row: Value) -> dict[str, Any]:
    return vars(row) | {"seen": fingerprint(row)}


@endpoint(STAFF, takes=Which, lists=AttributeRow)
def attributes(call: Call) -> Any:
    taxonomy = index.current()
    former = [row for row in taxonomy.all_attributes.values() if row not in taxonomy.attributes]
    return [_attribute(row) for row in (former if call.typed["former"] else taxonomy.attributes)]


@endpoint(STAFF, gives=AttributeRow)
def attribute(call: Call, pk: int) -> Any:
    """One that was merged gives the attribute that it is now part of."""
    return _attribute(attribute_or_404(pk))


@endpoint(ADMINS, takes=NewAttribute, gives=AttributeRow, status=201)
def add_attribute(call: Call) -> Any:
    added = editing.add_attribute(user=call.user, **checked(NewAttributeForm, call.typed).typed())
    return _attribute(attribute_or_404(added.pk))


@endpoint(ADMINS, takes=AttributeEdit, gives=AttributeRow)
def edit_attribute(call: Call, pk: int) -> Any:
    row = attribute_or_404(pk)
    form = checked(AttributeForm, _attribute(row) | call.typed)
    editing.edit_row(row, call.user, form.cleaned_data["seen"], **form.typed())
    return _attribute(attribute_or_404(pk))


@endpoint(ADMINS)
def load_starter(call: Call) -> None:
    """Loads the starter taxonomy for jewelry."""
    starter.load()


@endpoint(STAFF, takes=Which, lists=ValueRow)
def values(call: Call, pk: int) -> Any:
    taxonomy, owner = index.current(), attribute_or_404(pk)
    tags = Tag.objects.filter(value__attribute=owner)
    usage, rows = dict(tags.values_list("value").annotate(Count("product"))), taxonomy.values(owner)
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
    examples = list(dict.fromkeys(call.typed.get("examples", row.examples)))
    covers = Tag.objects.filter(value=row, product__cover__in=examples)
    if set(examples) - {*row.examples, *covers.values_list("product__cover", flat=True)}:
        raise Refused(f"An example must be the main photo of a product that has {row}.")
    editing.edit_row(row, call.user, form.cleaned_data["seen"], **form.typed(), examples=examples)
    return _value(value_or_404(pk))


@endpoint(ADMINS, takes=Upload, gives=ValueRow)
def add_example(call: Call, pk: int) -> Any:
    row = value_or_404(pk)
    if len(row.examples) >= EXAMPLES:
        raise Refused(f"A value has room for {EXAMPLES} example photos.")
    digest = images.store(images.read_limited(call.typed["photo"]))
    examples = list(dict.fromkeys([*row.examples, digest]))
    editing.edit_row(row, call.user, fingerprint(row), row.name, examples=examples)
    return _value(value_or_404(pk))
