"""A member's recommendations and a product's similar pieces, over the API."""

from collections.abc import Iterable
from decimal import Decimal

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog.browsing import listing
from catalog.models import Product
from catalog.products import in_order
from catalog.taxonomy import index
from recommender.api.members import NAME, SENDERS, read
from recommender.candidates import showings
from recommender.candidates.lists import AUTO, STRATEGIES, candidates_for
from recommender.members import events
from recommender.members.fit import Fit
from recommender.models import Member
from recommender.space import photos
from recommender.space.similar import BY, similar_to
from stylespace.core.api import roles_of
from stylespace.core.models import Role


class Ranked(s.Serializer):
    rank = s.IntegerField()
    sku = s.CharField()
    title = s.CharField()
    price = s.DecimalField(14, 2, allow_null=True)
    score = s.FloatField()
    reason = s.CharField()
    unchecked = s.ListField(
        child=s.CharField(), help_text="What of her profile it could not be checked against."
    )


class Steering(s.Serializer):
    strategy = s.ChoiceField(STRATEGIES, default=AUTO)
    adventure = s.DecimalField(
        3, 2, min_value=0, max_value=1, default=Decimal(0), help_text="0 is safe."
    )

    def validate_adventure(self, adventure: Decimal) -> float:
        return float(adventure)


class Likeness(s.Serializer):
    by = s.ChoiceField(list(BY), default="auto")
    member = s.CharField(
        max_length=NAME, required=False, help_text="Keeps to her sizes, budget and exclusions."
    )


def _ranked(pieces: Iterable[tuple[Product, float, str]], fit: Fit | None) -> Response:
    pieces = list(pieces)
    checks = fit.check([product for product, _, _ in pieces]) if fit else {}
    rows = [
        vars(product)
        | {"rank": rank, "score": round(score, 6), "reason": reason}
        | {"unchecked": checks[product.pk].unchecked if fit else []}
        for rank, (product, score, reason) in enumerate(pieces, 1)
    ]
    return Response(Ranked(rows, many=True).data)


class Recommendations(APIView):
    """Her 40 candidates, the best first. In an experiment, her arm overrides the parameters."""

    roles = SENDERS

    @extend_schema(parameters=[Steering], responses=Ranked(many=True))
    def get(self, request: Request, member: str) -> Response:
        hers = get_object_or_404(Member, code=member)
        [candidates] = candidates_for([hers], **read(Steering, request.query_params))
        showings.record(hers, candidates, "api" if Role.STOREFRONT in roles_of(request) else "desk")
        products = in_order([candidate.product for candidate in candidates])
        pieces = ((p, c.score, c.reason) for p, c in zip(products, candidates, strict=True))
        return _ranked(pieces, Fit(hers, index.current()))


class SimilarProducts(APIView):
    """Its 10 most similar pieces that are in stock."""

    roles = SENDERS

    @extend_schema(parameters=[Likeness], responses=Ranked(many=True))
    def get(self, request: Request, sku: str) -> Response:
        product, asked = get_object_or_404(Product, sku=sku), read(Likeness, request.query_params)
        photos.require(asked["by"])
        code = asked.get("member")
        fit = Fit(get_object_or_404(Member, code=code), index.current()) if code else None
        allowed = listing.current().shelf()
        if fit:
            allowed = fit.mask(allowed)
            allowed[list(events.history(fit.member).had)] = False
        return _ranked(similar_to(product, allowed=allowed, by=asked["by"]), fit)
