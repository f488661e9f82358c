"""The member list, her profile, her notes, and her data."""

from typing import Any

import numpy as np
from django import forms
from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from catalog import stock
from catalog.browsing import listing as shelves
from catalog.taxonomy import index
from catalog.views.fields import NamesField, TicksField
from recommender.members import comments, files, profiles, searching
from recommender.models import Event, Member
from stylespace.core import limits
from stylespace.core.errors import Refused, Stale
from stylespace.core.pages import back, form_page, ids_in, page_of, posted, wants_csv
from stylespace.core.roles import Request, for_admins, for_stylists
from stylespace.core.tables.writing import csv_response


class ProfileForm(forms.Form):
    code = forms.CharField(label="Member id", max_length=limits.NAME_CHARACTERS)
    name = forms.CharField(max_length=limits.NAME_CHARACTERS, required=False)
    status = forms.ChoiceField(
        choices=Member.Status.choices,
        help_text="Pausing or cancelling lets go of a box that has not been shipped.",
    )
    interval = forms.IntegerField(
        label="Days between boxes",
        min_value=1,
        max_value=3_650,
        required=False,
        help_text="Empty means the shop's setting.",
    )
    budget = forms.DecimalField(
        label="Budget for a box", min_value=0, max_digits=14, decimal_places=2, required=False
    )
    excluded_categories = TicksField("categories", label="Never send these categories")
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, member: Member, **bound: Any) -> None:
        taxonomy = index.current()
        shown = {
            "excluded_categories": [taxonomy.category(pk).pk for pk in member.excluded_categories],
            "seen": profiles.seen(member),
        }
        super().__init__(initial=vars(member) | shown, **bound)
        hers = profiles.sizes_of(member, taxonomy)
        variants, categories = stock.options(), shelves.current().category
        sized = np.unique(categories.take(variants.product[variants.size > 0], mode="clip"))
        self.sized = [c for c in taxonomy.categories if c.pk in sized or c.name in dict(hers)]
        for category in self.sized:
            initial = ", ".join(size for name, size in hers if name == category.name)
            self.fields[f"size-{category.pk}"] = NamesField(
                label=f"Her size in {category}", max_length=200, required=False, initial=initial
            )
        self.excluded = set(taxonomy.resolved(member.excluded_values))
        offered = {v.pk for attribute in taxonomy.attributes for v in taxonomy.values(attribute)}
        self.groups = [
            (attribute, values)
            for attribute in taxonomy.all_attributes.values()
            if (
                values := [
                    v
                    for v in taxonomy.values_by_attribute.get(attribute.pk, ())
                    if v.pk in self.excluded or v.pk in offered
                ]
            )
        ]
        if self.is_bound:
            self.excluded = {v.pk for _, own in self.groups for v in own} & set(
                ids_in(bound["data"].getlist("excluded"))
            )

    def profile(self) -> dict[str, Any]:
        typed = self.cleaned_data
        pairs = ((c.name, size) for c in self.sized for size in typed[f"size-{c.pk}"])
        fields = {name: typed[name] for name in profiles.EDITABLE if name in typed}
        return fields | {
            "sizes": profiles.read_sizes(pairs, index.current()),
            "excluded_values": self.excluded,
        }


@for_stylists
def listing(request: Request) -> HttpResponseBase:
    members = searching.matching(Member.objects.order_by("pk"), request.GET.get("q", ""))
    if wants_csv(request):
        return csv_response("members", files.MEMBER_HEADER, files.member_rows(members))
    page = page_of(request, members)
    events = Event.objects.filter(member__in=[member.pk for member in page]).values("member")
    activity = {row["member"]: row for row in events.annotate(events=Count("pk"), last=Max("at"))}
    rows = [(member, activity.get(member.pk)) for member in page]
    return render(request, "recommender/members.html", {"page": page, "rows": rows})


@for_stylists
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    member = Member() if pk is None else get_object_or_404(Member, pk=pk)

    def save(form: ProfileForm) -> HttpResponse:
        if pk and form.cleaned_data["seen"] != form.initial["seen"]:
            raise Stale
        return redirect(profiles.save(member, **form.profile()))

    title = f"Edit {member}" if pk else "New member"
    form = ProfileForm(member, **posted(request))
    return form_page(request, form, save, "recommender/profile.html", title=title, member=member)


@for_stylists
@require_POST
def add_note(request: Request, pk: int) -> HttpResponse:
    member, text = get_object_or_404(Member, pk=pk), request.POST.get("text", "").strip()
    if not 0 < len(text) <= comments.CHARACTERS or "\0" in text:
        raise Refused(f"A note has 1 to {comments.CHARACTERS:,} characters.")
    if "request" in request.POST:
        comments.store([comments.Said(0, member.code, None, "request", text, timezone.now())])
    else:
        member.notes.create(user=request.user, text=text)
    return back(request)


@for_admins
def her_data(request: Request, pk: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=pk)
    response = JsonResponse(
        profiles.everything_about(member, index.current()), json_dumps_params={"indent": 1}
    )
    response["Content-Disposition"] = f'attachment; filename="member-{pk}.json"'
    return response


@for_admins
def erase(request: Request, pk: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=pk)
    form = forms.Form(**posted(request))
    form.fields["code"] = forms.CharField(label=f"Type her member id, {member.code}, to confirm")

    def save(form: forms.Form) -> HttpResponse:
        if form.cleaned_data["code"] != member.code:
            raise Refused("That is not her member id.")
        profiles.erase(member)
        messages.success(request, "Her data is erased.")
        return redirect("members")

    lead = (
        f"This deletes her profile, events ({member.events.count():,}), "
        f"boxes ({member.boxes.count():,}), comments ({member.comments.count():,}), "
        f"board photos ({member.board.count():,}) and all notes. It cannot be undone."
    )
    return form_page(
        request, form, save, title=f"Erase {member}", lead=lead, submit="Erase for good"
    )
