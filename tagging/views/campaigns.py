"""The admin's pages for campaigns."""

import re
from typing import Any

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.files.skus import Skus
from catalog.products import skus_of
from catalog.taxonomy import index
from catalog.views.fields import TicksField
from catalog.views.grid import ticked
from stylespace.core import limits
from stylespace.core.errors import Stale, fingerprint
from stylespace.core.jobs.running import owed
from stylespace.core.pages import form_page, posted, wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response
from tagging.models import Campaign, Gold
from tagging.queue import campaigns
from tagging.queue.needs import MOST_VOTES
from tagging.reports import progress

SCOPE = ("attributes", "categories", "products", "check_imported")  # A re-tag's follows its cause.


class CampaignForm(forms.Form):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS)
    attributes = TicksField("attributes", help_text="With none ticked: all, including new ones.")
    categories = TicksField("categories", help_text="With none ticked: all.")
    products = forms.CharField(
        label="Only these SKUs",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One a line. With none listed, new products join by themselves.",
    )
    overlap = forms.TypedChoiceField(
        label="Votes for each answer",
        coerce=int,
        choices=[(0, "One, and more for a sample and where in doubt")]
        + [(count, f"Always {count}") for count in range(1, MOST_VOTES + 1)],
    )
    check_imported = forms.BooleanField(
        label="Also ask where an import gave the answer", required=False
    )
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def clean_products(self) -> list[int]:
        listed = list(
            filter(None, map(str.strip, re.split("[\r\n]", self.cleaned_data["products"])))
        )
        skus = Skus() if listed else None
        found = {sku: skus.find(sku) for sku in listed} if skus else {}
        if unknown := [sku for sku, pk in found.items() if pk is None]:
            raise forms.ValidationError(f"No product has the SKU “{unknown[0]}”.")
        return [pk for pk in found.values() if pk]


def as_typed(campaign: Campaign) -> dict[str, Any]:
    taxonomy = index.current()
    return vars(campaign) | {
        "products": list(skus_of(campaign.products).values()),
        "categories": sorted({taxonomy.category(pk).pk for pk in campaign.categories}),
        "attributes": sorted({taxonomy.attribute(pk).pk for pk in campaign.attributes}),
        "seen": fingerprint(campaign),
    }


@for_admins
def overview(request: Request) -> HttpResponseBase:
    preparing = owed().filter(name=campaigns.JOB_NAME).exists()
    rows = progress.of_campaigns()
    if wants_csv(request):
        table = (
            (r.reach.campaign.name, r.total, r.done, r.checks, r.hours, r.finish) for r in rows
        )
        return csv_response(
            "campaigns", ["campaign", "products", "done", "checks", "hours", "finish"], table
        )
    gold = [row.product for row in Gold.objects.select_related("product").order_by("pk")[:60]]
    context = {"rows": rows, "gold": gold, "preparing": preparing}
    return render(request, "tagging/campaigns.html", context)


@for_admins
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    campaign = Campaign() if pk is None else get_object_or_404(Campaign, pk=pk)

    def save(form: CampaignForm) -> HttpResponse:
        if form.cleaned_data.pop("seen") != shown["seen"]:
            raise Stale
        campaigns.save(campaign, **form.cleaned_data)
        return redirect("campaigns")

    from_catalogue, shown = "from_catalogue" in request.POST, as_typed(campaign)
    skus = skus_of(ticked(request)).values() if from_catalogue else shown["products"]
    shown["products"] = "\n".join(skus)
    form = CampaignForm(initial=shown, **({} if from_catalogue else posted(request)))
    for name in SCOPE if campaign.cause_id else ():
        del form.fields[name]
    return form_page(request, form, save, title=f"Edit {campaign.name}" if pk else "New campaign")


@for_admins
@require_POST
def pause(request: Request, pk: int) -> HttpResponse:
    campaigns.save(get_object_or_404(Campaign, pk=pk), paused=request.POST.get("paused") == "yes")
    return redirect("campaigns")
