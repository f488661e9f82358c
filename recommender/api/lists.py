"""A member's recommendations and a product's similar pieces, over the API."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.models import Product
from catalog.products import in_order
from recommender.api.shapes import SENDERS, rows_of
from recommender.candidates import showings
from recommender.candidates.desk import Desk
from recommender.candidates.lists import AUTO, STRATEGIES
from recommender.members.fit import Fit
from recommender.models import Member
from recommender.space import photos
from recommender.space.similar import BY, similar_to
from stylespace.core.api import roles_of
from stylespace.core.api.routing import Call, endpoint
from stylespace.core.api.shapes import name, names, shape
from stylespace.core.models import Role

Ranked = shape(
    "Ranked",
    rank=s.IntegerField(),
    sku=s.CharField(),
    title=s.CharField(),
    price=s.DecimalField(14, 2, allow_null=True),
    score=s.FloatField(),
    reason=s.CharField(),
    unchecked=names(help_text="What of her profile it could not be checked against."),
)
Steering = shape(
    "Steering",
    strategy=s.ChoiceField(STRATEGIES, default=AUTO),
    adventure=s.DecimalField(
        3, 2, min_value=0, max_value=1, default=Decimal(0), help_text="0 is safe."
    ),
)
Likeness = shape(
    "Likeness",
    by=s.ChoiceField(list(BY), default="auto"),
    member=name(required=False, help_text="Keeps to her sizes, budget and exclusions."),
)


def _ranked(pieces: Sequence[tuple[Product, float, str]], fit: Fit | None) -> list[dict[str, Any]]:
    checks = fit.check([product for product, _, _ in pieces]) if fit else {}
    return [
        vars(product)
        | {"rank": rank, "score": round(score, 6), "reason": reason}
        | {"unchecked": checks[product.pk].unchecked if fit else []}
        for rank, (product, score, reason) in enumerate(pieces, 1)
    ]


@endpoint(SENDERS, takes=Steering, gives=rows_of(Ranked))
def recommendations(call: Call, member: str) -> Any:
    """Her 40 candidates, the best first. In an experiment, her arm overrides the parameters."""
    desk = Desk(hers := get_object_or_404(Member, code=member))
    found = desk.candidates(call.typed["strategy"], float(call.typed["adventure"]))
    if Role.STOREFRONT in roles_of(call.request):
        showings.record_once_sent(hers, found, "api")
    else:  # Her program may box a piece at once, which looks up its rank.
        showings.record(hers, found, "desk")
    products = in_order([candidate.product for candidate in found])
    return _ranked([(p, c.score, c.reason) for p, c in zip(products, found, strict=True)], desk.fit)


@endpoint(SENDERS, takes=Likeness, gives=rows_of(Ranked))
def similar(call: Call, sku: str) -> Any:
    """Its 10 most similar pieces that are in stock."""
    product, by = get_object_or_404(Product, sku=sku), call.typed["by"]
    photos.require(by)
    if "member" not in call.typed:
        return _ranked(similar_to(product, by=by), None)
    desk = Desk(get_object_or_404(Member, code=call.typed["member"]))
    return _ranked(similar_to(product, allowed=desk.shelf, by=by), desk.fit)
