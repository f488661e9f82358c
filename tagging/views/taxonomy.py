"""The taxonomy editor's lists and forms."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from catalog.files import lists
from catalog.models import Attribute, Tag, Value
from catalog.taxonomy import editing, index, starter
from stylespace.core import limits
from stylespace.core.errors import fingerprint
from stylespace.core.pages import form_page, posted
from stylespace.core.roles import Request, for_admins, for_staff
from stylespace.core.tables.table import BadCell


class DefinedForm(forms.Form):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS)
    definition = forms.CharField(
        max_length=2_000,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One line that tells it from its neighbours. Taggers see it as they answer.",
    )
    seen = forms.CharField(widget=forms.HiddenInput, required=False)


class AttributeForm(DefinedForm):
    kind = forms.ChoiceField(
        label="It takes", choices=Attribute.Kind.choices, widget=forms.RadioSelect
    )
    categories = forms.TypedMultipleChoiceField(
        label="Ask it of",
        coerce=int,
        choices=lambda: [(category.pk, category.name) for category in index.current().categories],
        widget=forms.CheckboxSelectMultiple({"class": "chips"}),
        required=False,
        help_text="With none ticked, it is asked of every category.",
    )

    def clean_categories(self) -> tuple[int, ...]:
        return tuple(sorted(self.cleaned_data["categories"]))


class ValueForm(DefinedForm):
    synonyms = forms.CharField(
        max_length=2_000, required=False, help_text="Other names for it, parted by commas."
    )

    def clean_synonyms(self) -> list[str]:
        try:
            return lists.checked("synonyms", self.cleaned_data["synonyms"].split(","))
        except BadCell as bad:
            raise forms.ValidationError(bad.cause) from None


def attribute_or_404(pk: int) -> Attribute:
    if pk not in index.current().all_attributes:
        raise Http404
    return index.current().attribute(pk)


def value_or_404(pk: int) -> Value:
    if pk not in index.current().all_values:
        raise Http404
    return index.current().value(pk)


def _typed(form: DefinedForm) -> dict[str, Any]:
    return {name: typed for name, typed in form.cleaned_data.items() if name != "seen"}


@for_staff
def overview(request: Request) -> HttpResponse:
    taxonomy = index.current()
    rows = [
        (a, taxonomy.values(a), sorted(taxonomy.category(pk).name for pk in taxonomy.scope(a)))
        for a in taxonomy.attributes
    ]
    return render(request, "tagging/taxonomy.html", {"rows": rows})


@for_admins
@require_POST
def load_starter(request: Request) -> HttpResponse:
    starter.load()
    messages.success(
        request, "Loaded the starter taxonomy. Change whatever does not suit your shop."
    )
    return redirect("taxonomy")


@for_admins
def add_attribute(request: Request) -> HttpResponse:
    def save(form: AttributeForm) -> HttpResponse:
        return redirect("attribute", editing.add_attribute(user=request.user, **_typed(form)).pk)

    form = AttributeForm(initial={"kind": Attribute.Kind.ONE}, **posted(request))
    return form_page(request, form, save, title="New attribute", submit="Add")


@for_staff
def attribute(request: Request, pk: int) -> HttpResponse:
    attribute, taxonomy = attribute_or_404(pk), index.current()
    tags = Tag.objects.filter(value__attribute=attribute)
    usage = dict(tags.values_list("value").annotate(Count("product")))
    values = [(value, usage.get(value.pk, 0)) for value in taxonomy.values(attribute)]
    return render(request, "tagging/attribute.html", {"attribute": attribute, "values": values})


@for_admins
def edit_attribute(request: Request, pk: int) -> HttpResponse:
    attribute = attribute_or_404(pk)

    def save(form: AttributeForm) -> HttpResponse:
        editing.edit_row(attribute, request.user, **form.cleaned_data)
        return redirect("attribute", attribute.pk)

    shown = {"seen": fingerprint(attribute), "categories": index.current().scope(attribute)}
    form = AttributeForm(initial=vars(attribute) | shown, **posted(request))
    return form_page(request, form, save, title=f"Edit {attribute}")


@for_admins
def add_value(request: Request, pk: int) -> HttpResponse:
    attribute = attribute_or_404(pk)

    def save(form: ValueForm) -> HttpResponse:
        editing.add_value(attribute, user=request.user, **_typed(form))
        return redirect("attribute", attribute.pk)

    form = ValueForm(**posted(request))
    return form_page(request, form, save, title=f"New value of {attribute}", submit="Add")


@for_admins
def edit_value(request: Request, pk: int) -> HttpResponse:
    value = value_or_404(pk)

    def save(form: ValueForm) -> HttpResponse:
        editing.edit_row(value, request.user, **form.cleaned_data)
        return redirect("attribute", value.attribute_id)

    shown = {"seen": fingerprint(value), "synonyms": ", ".join(value.synonyms)}
    form = ValueForm(initial=vars(value) | shown, **posted(request))
    return form_page(request, form, save, title=f"Edit {editing.full_name(value)}")
