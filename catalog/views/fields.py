"""Form fields for the taxonomy's rows, which other apps' forms use too."""

from typing import Any

from django import forms

from catalog.files import lists
from catalog.taxonomy import index
from stylespace.core.tables.table import BadCell


class TicksField(forms.TypedMultipleChoiceField):
    """Any number of the taxonomy's categories or attributes, as ids."""

    def __init__(self, rows: str, **options: Any) -> None:
        super().__init__(
            coerce=int,
            choices=lambda: [(row.pk, row.name) for row in getattr(index.current(), rows)],
            widget=forms.CheckboxSelectMultiple({"class": "chips"}),
            required=False,
            **options,
        )

    def clean(self, value: Any) -> tuple[int, ...]:
        return tuple(sorted(super().clean(value)))


class NamesField(forms.CharField):
    """Names parted by commas or line breaks."""

    def clean(self, value: Any) -> list[str]:
        try:
            return lists.checked("", super().clean(value).replace("\n", ",").split(","))
        except BadCell as bad:
            raise forms.ValidationError(bad.cause) from None
