"""A member's recommendations and a product's similar pieces, over the API."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog.models import Product
from catalog.products import for_tiles
from recommender.candidates.lists import candidates_for
from recommender.members.events import histories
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


def _ranked(pieces: list[tuple[Product, float, str]]) -> Response:
    rows = [
        {**vars(product), "rank": rank, "score": round(score, 6), "reason": reason}
        for rank, (product, score, reason) in enumerate(pieces, 1)
    ]
    return Response(RankedSerializer(rows, many=True).data)


class Recommendations(APIView):
    """Her 40 candidates, the best first."""

    roles = [Role.STYLIST, Role.STOREFRONT]

    @extend_schema(responses=RankedSerializer(many=True))
    def get(self, request: Request, member: str) -> Response:
        [candidates] = candidates_for(histories([get_object_or_404(Member, code=member).pk]))
        products = for_tiles(Product.objects.all()).in_bulk([c.product for c in candidates])
        return _ranked([(products[pk], score, reason) for pk, score, reason in candidates])


class SimilarProducts(APIView):
    """Its 10 most similar pieces that are in stock."""

    roles = [Role.STYLIST, Role.STOREFRONT]

    @extend_schema(responses=RankedSerializer(many=True))
    def get(self, request: Request, sku: str) -> Response:
        return _ranked(list(similar_to(get_object_or_404(Product, sku=sku))))
