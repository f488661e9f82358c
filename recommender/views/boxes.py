"""Boxes once they are drafted: confirming, the packing slip, shipping, and feedback."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recommender.boxes import boxes, feedback
from recommender.boxes.feedback import Verdict
from recommender.members.comments import CHARACTERS
from recommender.models import OPEN, Box, BoxItem
from stylespace.core.errors import Refused, Stale, fingerprint
from stylespace.core.pages import back, page_of, wants_csv
from stylespace.core.roles import Request, for_stylists
from stylespace.core.tables.writing import csv_response


class VerdictForm(forms.Form):
    reaction = forms.ChoiceField(choices=BoxItem.Reaction.choices, required=False)
    outcome = forms.ChoiceField(choices=BoxItem.Outcome.choices, required=False)
    comment = forms.CharField(max_length=CHARACTERS, required=False)


@for_stylists
def listing(request: Request) -> HttpResponseBase:
    if (state := request.GET.get("state", "")) not in Box.State.values:
        # What waits to be packed comes first, and then whatever there is.
        states = [Box.State.CONFIRMED, *Box.State.values]
        state = next((own for own in states if Box.objects.filter(state=own).exists()), states[0])
    found = Box.objects.filter(state=state).order_by("pk" if state in OPEN else "-pk")
    if wants_csv(request):
        items = BoxItem.objects.filter(box__state=state).order_by("box_id", "position")
        columns = (
            "box",
            "box__member__code",
            "sku",
            "size",
            "price",
            "rank",
            "strategy",
            "reaction",
            "outcome",
        )
        return csv_response("boxes", ["box", "member", *columns[2:]], items.values_list(*columns))
    page = page_of(
        request, found.select_related("member", "stylist").prefetch_related("items__product"), 30
    )
    return render(
        request,
        "recommender/boxes.html",
        {"page": page, "state": state, "states": Box.State.choices},
    )


@for_stylists
def detail(request: Request, pk: int) -> HttpResponse:
    box = get_object_or_404(Box.objects.select_related("member", "stylist"), pk=pk)
    items = list(box.items.select_related("product"))
    seen = fingerprint(*items)
    if request.method == "POST":
        typed = {item.pk: VerdictForm(request.POST, prefix=str(item.pk)) for item in items}
        if not all(form.is_valid() for form in typed.values()):
            raise Refused(f"A comment has {CHARACTERS:,} characters at most.")
        if request.POST.get("seen") != seen:
            raise Stale
        verdicts = {pk: Verdict(**form.cleaned_data) for pk, form in typed.items()}
        feedback.give(box, verdicts, close="close" in request.POST)
        messages.success(request, "Saved her feedback. Her candidates already take it in.")
        return redirect(box.member)
    context = {
        "box": box,
        "items": items,
        "objections": boxes.objections(box) if box.state == Box.State.CONFIRMED else {},
        "total": sum(item.price or 0 for item in items),
        "seen": seen,
        "reactions": BoxItem.Reaction.choices,
        "outcomes": BoxItem.Outcome.choices,
    }
    wants_slip = "slip" in request.GET or box.shipped_at is None
    return render(request, f"recommender/{'slip' if wants_slip else 'feedback'}.html", context)


@for_stylists
@require_POST
def move(request: Request, pk: int) -> HttpResponse:
    box, note = get_object_or_404(Box, pk=pk), request.POST.get("note")
    boxes.move(
        box,
        request.user,
        request.POST.get("step", ""),
        note and note.replace("\0", "")[:CHARACTERS],
    )
    if box.state == Box.State.DRAFT:
        return redirect(box.member)
    messages.success(request, f"The box for {box.member} is {box.get_state_display().lower()}.")
    return back(request)
