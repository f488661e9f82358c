"""A record of what was recommended to whom, at the moment it was shown."""

import threading
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import OperationalError, connection
from django.utils import timezone

from recommender.candidates.lists import Candidate
from recommender.models import Member, Showing
from stylespace.core.outages import is_outage

SAME_VISIT = timedelta(minutes=30)
STANDS = timedelta(hours=24)

_request = threading.local()


def record(member: Member, candidates: Sequence[Candidate], surface: str) -> None:
    """`surface` is "desk", "suggestion" or "api". A reload is not a new showing."""
    products = [candidate.product for candidate in candidates]
    last = member.showings.filter(surface=surface, at__gt=timezone.now() - SAME_VISIT).last()
    if products and not (last and last.products == products):
        try:
            member.showings.create(
                surface=surface, strategy=candidates[0].strategy, products=products
            )
        except OperationalError as error:  # On a full disk her list is still worth showing.
            if connection.in_atomic_block or not is_outage(error):
                raise


def record_once_sent(member: Member, candidates: Sequence[Candidate], surface: str) -> None:
    """After this request's response has gone, since a write waits its turn behind any import."""
    _request.shown = member, candidates, surface


def on_request_started(**_: Any) -> None:
    """A response that was never closed was never sent, so its list is not recorded."""
    vars(_request).clear()


def on_request_finished(**_: Any) -> None:
    if shown := vars(_request).pop("shown", None):
        record(*shown)


def place_of(member: Member, product: int) -> tuple[int | None, str]:
    """Its rank and strategy on the latest list that showed it to a stylist."""
    lately = Showing.objects.filter(member=member, at__gt=timezone.now() - STANDS).exclude(
        surface="api"
    )
    for products, strategy in lately.order_by("-pk").values_list("products", "strategy")[:20]:
        if product in products:
            return products.index(product) + 1, strategy
    return None, ""
