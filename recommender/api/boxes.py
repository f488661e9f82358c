"""The desk's work, over the API."""

from typing import Any, cast

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog.files.skus import find_one
from catalog.models import Product
from recommender.api.members import NAME, Profile, read
from recommender.boxes import boxes, feedback, suggesting
from recommender.boxes.feedback import Verdict
from recommender.candidates import outcomes
from recommender.candidates.desk import Desk
from recommender.members import due
from recommender.members.comments import CHARACTERS
from recommender.models import Box, BoxItem, Member
from recommender.space import stages
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.models import Role, User


class ItemShape(s.ModelSerializer):
    product = s.CharField(source="product.sku")

    class Meta:
        model = BoxItem
        fields = [
            "id",
            "product",
            "sku",
            "size",
            "price",
            "suggested",
            "rank",
            "strategy",
            "reaction",
            "outcome",
            "comment",
        ]


class BoxShape(s.ModelSerializer):
    member = s.CharField(source="member.code")
    items = ItemShape(many=True, help_text="One unsent box also has `warnings` and `unchecked`.")

    class Meta:
        model = Box
        fields = ["id", "member", "state", "note", "created_at", "shipped_at", "closed_at", "items"]


class Picking(s.Serializer):
    sku = s.CharField(max_length=NAME, required=False, help_text="Left out, a box is suggested.")
    size = s.CharField(max_length=NAME, required=False, help_text="Left out, it is her own.")


class Passing(s.Serializer):
    after = s.CharField(max_length=NAME, required=False, help_text="A member to pass by.")


class Step(s.Serializer):
    step = s.ChoiceField(["confirm", "reopen", "ship", "cancel"])
    note = s.CharField(max_length=CHARACTERS, allow_blank=True, required=False)


class VerdictShape(s.Serializer):
    item = s.IntegerField(min_value=1, max_value=2**53)
    reaction = s.ChoiceField(BoxItem.Reaction.choices, allow_blank=True, required=False)
    outcome = s.ChoiceField(BoxItem.Outcome.choices, allow_blank=True, required=False)
    comment = s.CharField(max_length=CHARACTERS, allow_blank=True, required=False)


class Feedback(s.Serializer):
    items = s.ListField(child=VerdictShape(), max_length=boxes.MOST_PIECES, default=list)
    close = s.BooleanField(default=False, help_text="Returns every piece that has no outcome.")


class StylistView(APIView):
    roles = [Role.STYLIST]

    @property
    def stylist(self) -> User:
        return cast(User, self.request.user)


def _shown(box: Box) -> Response:
    box = Box.objects.prefetch_related("items__product").get(pk=box.pk)
    shown = BoxShape(box).data
    if box.shipped_at is None:
        desk = Desk(box.member)
        for item, (_, piece) in zip(shown["items"], desk.boxed(box), strict=True):
            item |= {"warnings": piece.warnings, "unchecked": piece.check.unchecked}
    return Response(shown)


@extend_schema(parameters=[OpenApiParameter(name, str) for name in ("state", "member")])
class Boxes(ListAPIView):
    roles, serializer_class = [Role.STYLIST], BoxShape

    def get_queryset(self) -> QuerySet[Box]:
        query, fields = self.request.query_params, {"state": "state", "member": "member__code"}
        found = Box.objects.filter(
            **{fields[name]: query[name] for name in fields if name in query}
        )
        return found.select_related("member").prefetch_related("items__product").order_by("-pk")


class NextMember(StylistView):
    @extend_schema(request=Passing, responses={200: Profile, 204: None})
    def post(self, request: Request) -> Response:
        """Claims whoever is next in the queue."""
        after = Member.objects.filter(code=read(Passing, request.data).get("after")).first()
        member = due.claim_next(self.stylist, after)
        return Response(Profile(member).data) if member else Response(status=204)


class MemberClaim(StylistView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, member: str) -> Response:
        due.claim(get_object_or_404(Member, code=member), self.stylist)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, member: str) -> Response:
        if not due.release(get_object_or_404(Member, code=member), self.stylist):
            raise Refused("Another stylist has claimed her.")
        return Response(status=204)


class Draft(StylistView):
    @extend_schema(request=Picking, responses=BoxShape)
    def post(self, request: Request, member: str) -> Response:
        """Puts a piece in her draft, or fills it with suggestions."""
        hers, typed = get_object_or_404(Member, code=member), read(Picking, request.data)
        if "sku" not in typed:
            return _shown(suggesting.suggest(hers, self.stylist))
        product = Product.objects.get(pk=find_one(typed["sku"]))
        sized = product.variants.filter(size__iexact=typed["size"]) if "size" in typed else None
        variant = sized and max(sized, key=lambda variant: variant.available)
        chosen = None if sized is None else variant.pk if variant else -1
        return _shown(boxes.add(hers, product, self.stylist, chosen).box)


class BoxStep(StylistView):
    @extend_schema(responses=BoxShape, operation_id="box_retrieve")
    def get(self, request: Request, pk: int) -> Response:
        return _shown(get_object_or_404(Box, pk=pk))

    @extend_schema(request=Step, responses=BoxShape)
    def post(self, request: Request, pk: int) -> Response:
        box = get_object_or_404(Box, pk=pk)
        boxes.move(box, self.stylist, **read(Step, request.data))
        return _shown(box)


class BoxFeedback(StylistView):
    @extend_schema(request=Feedback, responses=BoxShape)
    def post(self, request: Request, pk: int) -> Response:
        """Gives or corrects her feedback, and says what became of each piece."""
        box, typed = get_object_or_404(Box, pk=pk), read(Feedback, request.data)
        verdicts: dict[int, Any] = {
            said["item"]: Verdict(*map(said.get, Verdict._fields)) for said in typed["items"]
        }
        feedback.give(box, verdicts, typed["close"])
        return _shown(box)


class Item(StylistView):
    @extend_schema(request=None, responses=BoxShape)
    def post(self, request: Request, pk: int) -> Response:
        """Swaps it for the next best piece."""
        return _shown(suggesting.swap(get_object_or_404(BoxItem, pk=pk), self.stylist))

    @extend_schema(responses=BoxShape)
    def delete(self, request: Request, pk: int) -> Response:
        return _shown(boxes.remove(get_object_or_404(BoxItem, pk=pk), self.stylist))


class DraftAll(StylistView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Drafts a box for every due member, in a job."""
        want(suggesting.JOB.name)
        return Response(status=202)


class Results(StylistView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """The report on whether the recommendations work."""
        return Response(stages.figures(outcomes.JOB.name))
