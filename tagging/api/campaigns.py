"""Campaigns, and the proposals whose acceptance starts one."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.api.products import Tile
from catalog.models import Attribute
from stylespace.core.api.routing import ADMINS, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, name, names, row_id, shape
from stylespace.core.errors import Refused, Stale, fingerprint
from tagging import proposals
from tagging.api.taxonomy import NewAttribute
from tagging.models import Campaign, Proposal
from tagging.queue import campaigns
from tagging.reports import progress
from tagging.views.campaigns import SCOPE, CampaignForm, as_typed
from tagging.views.forms import NewAttributeForm, ValueForm
from tagging.views.proposals import group_or_404

Edit = form_shape(
    "CampaignEdit",
    CampaignForm,
    products=names(required=False, max_length=None, help_text="SKUs. With none, all products."),
    overlap=s.IntegerField(required=False, help_text="Votes for each answer. 0 asks as needed."),
    paused=s.BooleanField(required=False),
)
Whole = shape("Campaign", Edit, id=row_id())
Progress = shape(
    "CampaignProgress",
    id=row_id(source="reach.campaign.pk"),
    name=name(source="reach.campaign.name"),
    paused=s.BooleanField(source="reach.campaign.paused"),
    **{figure: s.IntegerField() for figure in ("total", "done", "checks")},
    hours=s.FloatField(allow_null=True),
    finish=s.DateTimeField(allow_null=True),
)
Group = shape(
    "ProposalGroup",
    id=row_id(source="first.pk"),
    kind=s.CharField(),
    attribute=row_id(source="attribute.pk", allow_null=True),
    name=name(source="first.name"),
    taggers=names(),
    notes=s.ListField(child=s.CharField()),
    products=Tile(many=True),
)
Acceptance = shape(
    "ProposalAcceptance",
    NewAttribute,
    name=name(required=False),
    kind=s.ChoiceField(Attribute.Kind.values, required=False),
    synonyms=names(required=False),
)
Started = shape("Backfill", campaign=row_id(allow_null=True))


def _save(campaign: Campaign, typed: dict[str, Any]) -> dict[str, Any]:
    if typed.pop("seen", None) not in (None, fingerprint(campaign)):
        raise Stale
    if campaign.cause_id and typed.keys() & set(SCOPE):
        raise Refused("What a re-tag covers follows from its cause.")
    form = checked(CampaignForm, {"name": campaign.name, "overlap": campaign.overlap} | typed)
    campaigns.save(campaign, **{key: form.cleaned_data.get(key, typed[key]) for key in typed})
    return as_typed(Campaign.objects.get(pk=campaign.pk))


@endpoint(
    ADMINS, takes=shape("CampaignFilter", paused=s.BooleanField(required=False)), lists=Progress
)
def overview(call: Call) -> Any:
    """In the order of the queue."""
    unwanted = not call.typed["paused"] if call.typed else None
    return [row for row in progress.of_campaigns() if row.reach.campaign.paused != unwanted]


@endpoint(ADMINS, gives=Whole)
def detail(call: Call, pk: int) -> Any:
    return as_typed(get_object_or_404(Campaign, pk=pk))


@endpoint(ADMINS, takes=Edit, gives=Whole, status=201)
def create(call: Call) -> Any:
    return _save(Campaign(), call.typed)


@endpoint(ADMINS, takes=Edit, gives=Whole)
def edit(call: Call, pk: int) -> Any:
    return _save(get_object_or_404(Campaign, pk=pk), call.typed)


@endpoint(
    ADMINS,
    takes=shape("ProposalFilter", kind=s.ChoiceField(Proposal.Kind.values, required=False)),
    lists=Group,
)
def open_proposals(call: Call) -> Any:
    """Those that say the same are grouped, the most proposed first."""
    return [g for g in proposals.open_groups() if g.kind == call.typed.get("kind", g.kind)]


@endpoint(ADMINS, takes=Acceptance, gives=Started)
def accept(call: Call, pk: int) -> Any:
    """Adds the value or attribute, as proposed unless you say otherwise, and starts a backfill."""
    group = group_or_404(pk)
    typed = {"name": group.first.name, "kind": Attribute.Kind.ONE} | call.typed
    fields = checked(ValueForm if group.attribute else NewAttributeForm, typed).typed()
    campaign = proposals.accept(group, call.user, **fields)
    return {"campaign": campaign and campaign.pk}


@endpoint(ADMINS)
def close(call: Call, pk: int) -> None:
    """Declines a proposal, or marks an unclear definition as dealt with."""
    proposals.close(group_or_404(pk))
