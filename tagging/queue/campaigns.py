"""Campaigns: which products are asked which attributes."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Max

from catalog.browsing.listing import Listing
from catalog.models import Attribute, Value
from catalog.taxonomy.index import Taxonomy
from stylespace.core import stamps
from stylespace.core.jobs.asking import want
from stylespace.core.turns import take_turn
from tagging.models import Campaign, Vote

STAMP, JOB_NAME = "campaigns", "queue"


class _Stored:
    def __init__(self) -> None:
        if not Campaign.objects.exists():
            Campaign.objects.bulk_create([Campaign(1, "Everything")], ignore_conflicts=True)
            stamps.renew(STAMP)
        self.newest_first = list(Campaign.objects.order_by("-pk"))


_stored = stamps.kept(STAMP, _Stored)


class Reach:
    """What a campaign covers, as the taxonomy stands."""

    def __init__(self, campaign: Campaign, taxonomy: Taxonomy) -> None:
        self.campaign, self._products = campaign, frozenset(campaign.products)
        self._categories = {taxonomy.category(pk).pk for pk in campaign.categories}
        listed = {taxonomy.attribute(pk).pk for pk in campaign.attributes}
        for attribute in reversed(taxonomy.asking_order):  # A question needs those it depends on.
            if attribute.pk in listed and attribute.parent_id and not campaign.cause_id:
                listed.add(taxonomy.attribute(attribute.parent_id).pk)
        self.attributes = [a for a in taxonomy.asking_order if not listed or a.pk in listed]
        scopes = [taxonomy.scope(attribute) for attribute in self.attributes]
        self._scope = set().union(*scopes) if listed and all(scopes) else set()
        self.asks_category = not listed and bool(taxonomy.categories)
        self._by_category = lru_cache(maxsize=1)(self._count_by_category)

    def covers(self, product: int, category: int | None) -> bool:
        listed = not self._products or product in self._products
        return listed and (not self._categories or category in self._categories)

    def size(self, shop: Listing, categories: Collection[int] = ()) -> int:
        """How many active products it covers, in all or in these categories."""
        counts = self._by_category(shop)
        return sum(counts.get(pk, 0) for pk in categories or counts)

    def _count_by_category(self, shop: Listing) -> dict[int, int]:
        mask = shop.active.copy()
        if self._products:
            mask &= shop.among(np.array(self.campaign.products))
        for categories in filter(None, (self._categories, self._scope)):
            mask &= np.isin(shop.category, list(categories))
        return dict(enumerate(np.bincount(shop.category[mask]).tolist()))


def _stands(retag: Campaign, taxonomy: Taxonomy) -> bool:
    """Undoing an addition retires the new value, and undoing a split merges it back."""
    now = taxonomy.live([retag.cause_id or 0])
    if now and not retag.replaces_id:  # Merged into an older value, it was on offer all along.
        return now[0] >= (retag.cause_id or 0)
    return bool(now) and now != taxonomy.resolved(filter(None, [retag.replaces_id]))


def everything(taxonomy: Taxonomy) -> list[Reach]:
    """Newest first, which is their order in the queue."""
    return _reaches(_stored(), taxonomy)


@lru_cache(maxsize=1)
def _reaches(stored: _Stored, taxonomy: Taxonomy) -> list[Reach]:
    return [
        Reach(campaign, taxonomy)
        for campaign in stored.newest_first
        if not campaign.cause_id or _stands(campaign, taxonomy)
    ]


def retags(taxonomy: Taxonomy) -> list[Campaign]:
    return [reach.campaign for reach in everything(taxonomy) if reach.campaign.cause_id]


@transaction.atomic
def save(campaign: Campaign, **fields: Any) -> Campaign:
    take_turn()
    if campaign.pk is None:  # Numbered here, since the first is made with its id given.
        campaign.pk = _stored().newest_first[0].pk + 1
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
