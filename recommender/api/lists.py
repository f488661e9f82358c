"""A member's recommendations and a product's similar pieces, over the API."""

from decimal import Decimal

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog.models import Product
from catalog.products import for_tiles
from recommender.candidates.lists import AUTO, STRATEGIES, candidates_for
from recommender.models import Member
from recommender.space.similar import similar_to
from stylespace.core.models import Role


class RankedSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    sku = serializers.CharField()
    title = serializers.CharField()
    price = serializers.DecimalField(14, 2, allow_null=True)
    score = serializers.FloatField()
    reason = serializers.CharField()


class Steering(serializers.Serializer):
    strategy = serializers.ChoiceField(STRATEGIES, default=AUTO)
    adventure = serializers.DecimalField(
        3, 2, min_value=0, max_value=1, default=Decimal(0), help_text="0 is safe."
    )

    def validate_adventure(self, adventure: Decimal) -> float:
        return float(adventure)


def _ranked(pieces: list[tuple[Product, float, str]]) -> Response:
    rows = [
        {**vars(product), "rank": rank, "score": round(score, 6), "reason": reason}
        for rank, (product, score, reason) in enumerate(pieces, 1)
    ]
    return Response(RankedSerializer(rows, many=True).data)


class Recommendations(APIView):
    """Her 40 candidates, the best first."""

    roles = [Role.STYLIST, Role.STOREFRONT]

    @extend_schema(parameters=[Steering], responses=RankedSerializer(many=True))
    def get(self, request: Request, member: str) -> Response:
        steering = Steering(data=request.query_params)
        steering.is_valid(raise_exception=True)
        [candidates] = candidates_for(
            [get_object_or_404(Member, code=member).pk], **steering.validated_data
        )
        products = for_tiles(Product.objects.all()).in_bulk([c.product for c in candidates])
        return _ranked([(products[pk], score, reason) for pk, score, reason in candidates])


class SimilarProducts(APIView):
    """Its 10 most similar pieces that are in stock."""

    roles = [Role.STYLIST, Role.STOREFRONT]

    @extend_schema(responses=RankedSerializer(many=True))
    def get(self, request: Request, sku: str) -> Response:
        return _ranked(list(similar_to(get_object_or_404(Product, sku=sku))))
