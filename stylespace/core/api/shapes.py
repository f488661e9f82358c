"""Short ways to say what an endpoint takes and gives, from fields, a model or a page's form."""

from typing import Any, TypeVar

from django import forms
from django.db.models import Model
from rest_framework import serializers as s

from stylespace.core import limits

Shape = type[s.Serializer]
F = TypeVar("F", bound=forms.BaseForm)


def shape(title: str, /, *bases: Shape, **fields: Any) -> Shape:
    return type(title, bases or (s.Serializer,), fields)


def model_shape(title: str, model: type[Model], names: str, /, **fields: Any) -> Shape:
    meta = type("Meta", (), {"model": model, "fields": [*names.split(), *fields]})
    return type(title, (s.ModelSerializer,), {"Meta": meta, **fields})


def row_id(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=0, max_value=2**53, **options)


def row_ids(**options: Any) -> s.ListField:
    return s.ListField(child=row_id(), max_length=limits.LIST_LENGTH, **options)


def name(**options: Any) -> s.CharField:
    return s.CharField(max_length=limits.NAME_CHARACTERS, **options)


def names(**options: Any) -> s.ListField:
    return s.ListField(child=name(), **{"max_length": limits.LIST_LENGTH} | options)


def seen() -> s.CharField:
    return name(
        required=False, help_text="As you last read it. If it has changed since, nothing is saved."
    )


def form_shape(title: str, form: type[forms.Form | forms.ModelForm], /, **fields: Any) -> Shape:
    """The JSON types of a form's fields. The rules stay the form's: see `checked`."""
    own = {key: _json_field(key, field) for key, field in form.base_fields.items()}
    return shape(title, **{key: field for key, field in (own | fields).items() if field})


def _json_field(key: str, field: forms.Field) -> s.Field:
    options: dict[str, Any] = {"required": field.required, "label": field.label}
    nullable = options | {"allow_null": not field.required}
    numbered = getattr(field, "coerce", None) is int
    if key == "seen":
        return seen()
    if isinstance(field, forms.MultipleChoiceField):
        return row_ids(**options) if numbered else names(**options)
    if isinstance(field, forms.BooleanField):
        return s.BooleanField(**options)
    if isinstance(field, forms.DecimalField):
        return s.DecimalField(field.max_digits, field.decimal_places, **nullable)
    if isinstance(field, forms.FloatField):
        return s.FloatField(min_value=field.min_value, max_value=field.max_value, **nullable)  # type: ignore[arg-type]
    if numbered or isinstance(field, forms.IntegerField):
        return s.IntegerField(**nullable)
    if isinstance(field, forms.FileField):
        return s.FileField(**options)
    longest: Any = getattr(field, "max_length", None)
    return s.CharField(max_length=longest, allow_blank=not field.required, **options)


def checked(form: type[F], typed: dict[str, Any], **options: Any) -> F:
    """The page's own form, filled in and valid. A list goes into a text box one to a line."""
    boxes = {k for k, f in form.base_fields.items() if isinstance(f, forms.CharField)}  # type: ignore[attr-defined]
    data: Any = {
        k: "\n".join(v) if k in boxes and isinstance(v, list) else v for k, v in typed.items()
    }
    filled = form(data=data, files=data, **options)
    if not filled.is_valid():
        raise s.ValidationError(
            {
                "non_field_errors" if key == "__all__" else key: [str(e) for e in errors]
                for key, errors in filled.errors.items()
            }
        )
    return filled
