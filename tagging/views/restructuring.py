"""One page that previews a merge, split, move, retirement or restoration, and then makes it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from catalog.models import Attribute, Value
from catalog.taxonomy import index, restructuring
from catalog.views.fields import NamesField
from stylespace.core.errors import Refused, Stale, fingerprint
from stylespace.core.models import User
from stylespace.core.pages import form_page, ids_in, posted
from stylespace.core.roles import Request, for_admins
from tagging import splitting
from tagging.views.taxonomy import attribute_or_404


@dataclass
class Step:
    verb: str
    effect: str
    make: Callable[[dict], object]
    fields: dict[str, forms.Field] = field(default_factory=dict)


def _pick(label: str, rows: list, initial: int | None = None) -> dict[str, forms.Field]:
    by_id = {str(row.pk): row for row in rows}
    choices = [("", "Choose…"), *((pk, row.name) for pk, row in by_id.items())]
    return {
        "to": forms.TypedChoiceField(
            label=label, choices=choices, coerce=by_id.get, initial=initial
        )
    }


def step_for(action: str, attribute: Attribute, values: list[Value], user: User) -> Step:
    taxonomy = index.current()
    rows: list[Attribute | Value] = [*values] or [attribute]
    others = [other for other in taxonomy.attributes if other != attribute]
    if action == "retire":
        effect = "Taggers are no longer offered it and its tags go, until it is restored."
        return Step("Retire", effect, lambda _: restructuring.set_retired(rows, True, user))
    if action == "restore":
        effect = "Taggers are offered it again, and its tags come back."
        return Step("Restore", effect, lambda _: restructuring.set_retired(rows, False, user))
    if action == "merge" and not values:
        return Step(
            "Merge",
            "Its values move to the other attribute, and merge with any of the same name.",
            lambda typed: restructuring.merge_attribute(attribute, typed["to"], user),
            _pick("Into the attribute", others),
        )
    if action == "merge":
        return Step(
            "Merge",
            "They count as one value from now on, and the old names become its synonyms.",
            lambda typed: restructuring.merge_values(values, typed["to"], user),
            _pick(
                "Into the value", taxonomy.values(attribute), values[0].pk if values[1:] else None
            ),
        )
    if action == "move" and values:
        return Step(
            "Move",
            "Its tags move with it. Where the other attribute takes one value and a product "
            "already has one there, that one is kept.",
            lambda typed: restructuring.move_values(values, typed["to"], user),
            _pick("To the attribute", others),
        )
    if action == "split" and len(values) == 1:
        hint = f"Parted by commas. Include “{values[0]}” to keep it as one of them."
        return Step(
            "Split",
            "Its products are queued to be tagged again, and keep this tag until they are.",
            lambda typed: splitting.split(values[0], typed["names"], user),
            {"names": NamesField(label="Into the values", max_length=2_000, help_text=hint)},
        )
    raise Refused("Tick one value to split, or any number to merge, move or retire.")


def chosen(pk: int, ids: Iterable[int]) -> tuple[Attribute, list[Value], list[Attribute | Value]]:
    """The attribute, those of its values, and the rows to act on: with no values, itself."""
    attribute, wanted = attribute_or_404(pk), set(ids)
    if attribute.pk != pk:
        raise Refused(f"This attribute has been merged into {attribute}.")
    own = index.current().values_by_attribute.get(pk, [])
    values = [value for value in own if value.pk in wanted and not value.merged_into_id]
    if len(values) < len(wanted):
        raise Refused(f"Not all of these are values of {attribute} now. One may have been merged.")
    return attribute, values, [*values] or [attribute]


@for_admins
def restructure(request: Request, pk: int) -> HttpResponse:
    attribute, values, rows = chosen(pk, ids_in(request.GET.getlist("value")))
    step = step_for(request.GET.get("action", ""), attribute, values, request.user)
    form = forms.Form(
        initial={"to": to} if (to := request.GET.get("to")) else {}, **posted(request)
    )
    form.fields |= step.fields
    form.fields["seen"] = forms.CharField(widget=forms.HiddenInput, initial=fingerprint(*rows))

    def save(form: forms.Form) -> HttpResponse:
        if form.cleaned_data["seen"] != fingerprint(*rows):
            raise Stale
        step.make(form.cleaned_data)
        messages.success(request, "Done. The style space is being rebuilt.", "undoable")
        return redirect("attribute", attribute.pk) if values else redirect("taxonomy")

    context = {"step": step, "touched": splitting.touched(rows), "submit": step.verb}
    title = f"{step.verb} {', '.join(map(str, rows))}"
    return form_page(request, form, save, "tagging/restructure.html", title=title, **context)
