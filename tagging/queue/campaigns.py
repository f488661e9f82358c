"""Campaigns: which products are asked which attributes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Max

from catalog.browsing import listing
from catalog.models import Attribute, Value
from catalog.taxonomy.index import Taxonomy
from stylespace.core import stamps
from stylespace.core.jobs.asking import want
from stylespace.core.turns import take_turn
from tagging.models import Campaign, Vote

STAMP, JOB_NAME = "campaigns", "queue"


@stamps.kept_until_renewed(STAMP)
def _stored() -> list[tuple[Campaign, frozenset[int]]]:
    if not Campaign.objects.exists():
        Campaign.objects.bulk_create([Campaign(1, "Everything")], ignore_conflicts=True)
        stamps.renew(STAMP)
    return [
        (campaign, frozenset(campaign.products)) for campaign in Campaign.objects.order_by("-pk")
    ]


class Reach:
    """What a campaign covers, as the taxonomy stands."""

    def __init__(self, campaign: Campaign, products: frozenset[int], taxonomy: Taxonomy) -> None:
        self.campaign, self._products = campaign, products
        self._categories = {taxonomy.category(pk).pk for pk in campaign.categories}
        listed = {taxonomy.attribute(pk).pk for pk in campaign.attributes}
        for attribute in reversed(taxonomy.asking_order):  # A question needs those it depends on.
            if attribute.pk in listed and attribute.parent_id and not campaign.cause_id:
                listed.add(taxonomy.attribute(attribute.parent_id).pk)
        self.attributes = [a for a in taxonomy.asking_order if not listed or a.pk in listed]
        scopes = [taxonomy.scope(attribute) for attribute in self.attributes]
        self._scope = set().union(*scopes) if listed and all(scopes) else set()
        self.asks_category = not listed and bool(taxonomy.categories)

    def covers(self, product: int, category: int | None) -> bool:
        listed = not self._products or product in self._products
        return listed and (not self._categories or category in self._categories)

    @cached_property
    def categories(self) -> np.ndarray:
        """The category of each active product that it covers."""
        shop = listing.current()
        mask = shop.active.copy()
        if self._products:
            mask &= shop.among(np.array(self.campaign.products))
        for categories in filter(None, (self._categories, self._scope)):
            mask &= np.isin(shop.category, list(categories))
        return shop.category[mask]


def _stands(retag: Campaign, taxonomy: Taxonomy) -> bool:
    """Undoing an addition retires the new value, and undoing a split merges it back."""
    now = taxonomy.live([retag.cause_id or 0])
    if now and not retag.replaces_id:  # Merged into an older value, it was on offer all along.
        return now[0] >= (retag.cause_id or 0)
    return bool(now) and now != taxonomy.resolved(filter(None, [retag.replaces_id]))


def everything(taxonomy: Taxonomy) -> list[Reach]:
    """Newest first, which is their order in the queue."""
    return [
        Reach(campaign, products, taxonomy)
        for campaign, products in _stored()
        if not campaign.cause_id or _stands(campaign, taxonomy)
    ]


def retags(taxonomy: Taxonomy) -> list[Campaign]:
    return [c for c, _ in _stored() if c.cause_id and _stands(c, taxonomy)]


@transaction.atomic
def save(campaign: Campaign, **fields: Any) -> Campaign:
    take_turn()
    if campaign.pk is None:  # Numbered here, since the first is made with its id given.
        campaign.pk = _stored()[0][0].pk + 1
    for name, value in fields.items():
        setattr(campaign, name, value)
    campaign.save()
    stamps.renew(STAMP)
    want(JOB_NAME)
    return campaign


def start_retag(
    name: str, cause: Value, products: Sequence[int], replaces: Value | None = None
) -> Campaign | None:
    """Asks these products again, now that the value `cause` exists."""
    if not products:
        return None
    return save(
        Campaign(name=name[:255], attributes=[cause.attribute_id], products=products),
        check_imported=True,
        cause=cause,
        replaces=replaces,
        after_vote=Vote.objects.aggregate(last=Max("pk"))["last"] or 0,
    )


def start_backfill(attribute: Attribute) -> Campaign:
    return save(Campaign(name=f"Backfill {attribute}"[:255], attributes=[attribute.pk]))
