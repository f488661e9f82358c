"""Members, their events, wish lists and comments, over the API."""

from datetime import timedelta
from typing import Any, cast

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog.files.skus import find_all, find_one
from catalog.products import in_order
from catalog.taxonomy import index
from recommender.engine.history import Kind
from recommender.members import comments, due, events, profiles, taste
from recommender.members.events import NewEvent
from recommender.models import Comment, Event, Member, Note
from recommender.space import snapshot
from stylespace.core import bulk, limits
from stylespace.core.errors import Refused
from stylespace.core.models import Role, User

NAME = limits.NAME_CHARACTERS
SENDERS = [Role.STYLIST, Role.STOREFRONT]


def read(shape: type[s.Serializer], data: Any, many: bool = False) -> Any:
    """With `many`, one object is a list of one."""
    more: dict[str, Any] = {"many": True, "max_length": bulk.CHUNK} if many else {}
    serializer = shape(data=[data] if many and not isinstance(data, list) else data, **more)
    serializer.is_valid(raise_exception=True)
    known = shape().fields.keys()
    if many:  # A mistyped “exclusions” must not pass for none.
        refuse_rows(
            {
                at: dict.fromkeys(row.keys() - known, "No such field.")
                for at, row in enumerate(serializer.initial_data)
            }
        )
    return serializer.validated_data


def refuse_rows(faults: dict[int, dict[str, str]]) -> None:
    if bad := {
        str(at): {name: [why] for name, why in own.items()} for at, own in faults.items() if own
    }:
        raise s.ValidationError(bad)


def _products(sent: list[dict[str, Any]]) -> dict[str, int]:
    named = {at: row["product"]["sku"] for at, row in enumerate(sent) if "product" in row}
    found = find_all(set(named.values()))
    refuse_rows(
        {
            at: {"sku": f"No product has the SKU “{sku}”."}
            for at, sku in named.items()
            if sku not in found
        }
    )
    return found


class ByMethod(ListAPIView):
    """The storefront may send, but only stylists read."""

    @property
    def roles(self) -> list[Role]:
        return SENDERS if self.request.method == "POST" else [Role.STYLIST]


class Pair(s.ListField):
    def __init__(self, **options: Any) -> None:
        pair = s.ListField(child=s.CharField(max_length=NAME), min_length=2, max_length=2)
        super().__init__(child=pair, max_length=500, required=False, **options)


class Profile(s.Serializer):
    member = s.CharField(source="code", max_length=NAME)
    name = s.CharField(max_length=NAME, allow_blank=True, required=False)
    status = s.ChoiceField(Member.Status.choices, required=False)
    interval = s.IntegerField(min_value=1, max_value=3_650, allow_null=True, required=False)
    budget = s.DecimalField(14, 2, min_value=0, allow_null=True, required=False)
    sizes = Pair(help_text='[["Rings", "7"]]')
    exclusions = Pair(help_text='[["Category", "Earrings"], ["Metal", "Brass"]]')

    def to_representation(self, member: Member) -> dict[str, Any]:
        taxonomy = index.current()
        spelled = {
            "sizes": profiles.sizes_of(member, taxonomy),
            "exclusions": profiles.exclusions_of(member, taxonomy),
        }
        return super().to_representation(vars(member) | spelled)


class Stored(s.Serializer):
    received = s.IntegerField()


@extend_schema(parameters=[OpenApiParameter(name, str) for name in ("q", "status", "due")])
class Members(ByMethod):
    serializer_class = Profile

    def get_queryset(self) -> QuerySet[Member]:
        query = self.request.query_params
        members = due.due() if query.get("due") in ("1", "true") else Member.objects.order_by("pk")
        found = members.filter(Q(name__icontains=query.get("q", "")) | Q(code=query.get("q")))
        return found.filter(status=query["status"]) if "status" in query else found

    @extend_schema(request=Profile(many=True), responses=Stored)
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """Adds or updates one member or many. A field that is left out is left alone."""
        sent, taxonomy = read(Profile, request.data, many=True), index.current()
        for at, fields in enumerate(sent):
            try:
                if "sizes" in fields:
                    fields["sizes"] = profiles.read_sizes(fields["sizes"], taxonomy)
                if "exclusions" in fields:
                    fields |= profiles.read_exclusions(fields.pop("exclusions"), taxonomy)
            except Refused as refusal:
                refuse_rows({at: {"member": str(refusal)}})
            profiles.save(Member.objects.filter(code=fields["code"]).first() or Member(), **fields)
        return Response({"received": len(sent)})


class MemberDetail(APIView):
    roles = [Role.STYLIST]

    @extend_schema(responses=OpenApiTypes.OBJECT, operation_id="member_retrieve")
    def get(self, request: Request, member: str) -> Response:
        """Her profile, taste and wish list, and who has claimed her."""
        hers = get_object_or_404(Member, code=member)
        history, space, taxonomy = events.history(hers), snapshot.current(), index.current()
        seeds, disliked = [pk for pk, _ in history.seeds], sorted(history.disliked)
        more = {
            "claimed_by": hers.claimant and hers.claimant.username,
            "wishes": [product.sku for product in in_order(history.wished)],
            "leans_to": taste.stands_out(space, seeds, disliked, taxonomy),
            "avoids": taste.stands_out(space, disliked, seeds, taxonomy),
        }
        return Response(Profile(hers).data | more)


class MemberData(APIView):
    roles = [Role.ADMIN]

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, member: str) -> Response:
        """Everything that is stored about her."""
        return Response(
            profiles.everything_about(get_object_or_404(Member, code=member), index.current())
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, member: str) -> Response:
        """Erases it all."""
        profiles.erase(get_object_or_404(Member, code=member))
        return Response(status=204)


class Moment(s.DateTimeField):
    def to_internal_value(self, value: Any) -> Any:
        moment = super().to_internal_value(value)
        if moment.year <= 1970 or moment > timezone.now() + timedelta(days=1):
            raise s.ValidationError("It is before 1971, or in the future.")
        return moment


class EventShape(s.Serializer):
    member = s.CharField(source="member.code", max_length=NAME)
    sku = s.CharField(source="product.sku", max_length=NAME)
    kind = s.ChoiceField([kind.label for kind in Kind], source="get_kind_display")
    at = Moment(required=False, help_text="Now, if left out.")
    key = s.CharField(max_length=100, required=False, help_text="Needed if there is no `at`.")

    def validate(self, typed: dict[str, Any]) -> dict[str, Any]:
        if not typed.keys() & {"at", "key"}:
            raise s.ValidationError(
                "Give `at` or `key`, or a retry could not be told from a repeat."
            )
        return typed


def _of_member(rows: QuerySet[Any], request: Request) -> QuerySet[Any]:
    code = request.query_params.get("member")
    return (
        (rows.filter(member__code=code) if code else rows)
        .select_related("member", "product")
        .order_by("-pk")
    )


@extend_schema(parameters=[OpenApiParameter(name, str) for name in ("member", "kind")])
class Events(ByMethod):
    serializer_class = EventShape

    def get_queryset(self) -> QuerySet[Event]:
        kinds = [
            kind for kind in Kind if self.request.query_params.get("kind") in (None, kind.label)
        ]
        return _of_member(Event.objects.filter(kind__in=kinds), self.request)

    @extend_schema(request=EventShape(many=True), responses=Stored)
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """One event or many, all or none. Safe to retry. Unknown members are created."""
        sent, now = read(EventShape, request.data, many=True), timezone.now()
        products, first = _products(sent), dict[tuple[str, str], Any]()
        refuse_rows(
            {
                at: {"key": "Another event of hers in this list has the same key."}
                for at, e in enumerate(sent)
                if "key" in e and first.setdefault((e["member"]["code"], e["key"]), e) != e
            }
        )
        members = events.member_ids({event["member"]["code"]: None for event in sent}, create=True)
        events.record(
            NewEvent(
                members[e["member"]["code"]],
                products[e["product"]["sku"]],
                Kind[e["get_kind_display"].upper()].value,
                e.get("at", now),
                e.get("key"),
            )
            for e in sent
        )
        return Response({"received": len(sent)})


class Wish(APIView):
    """Puts a product on her wish list, or takes it off. Safe to retry."""

    roles = SENDERS

    def change(self, code: str, sku: str, kind: Kind) -> Response:
        member, product = get_object_or_404(Member, code=code), find_one(sku)
        if (product in events.history(member).wished) != (kind == Kind.WISHLISTED):
            events.record([NewEvent(member.pk, product, kind.value, timezone.now())])
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, member: str, sku: str) -> Response:
        return self.change(member, sku, Kind.WISHLISTED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, member: str, sku: str) -> Response:
        return self.change(member, sku, Kind.UNWISHLISTED)


class CommentShape(s.Serializer):
    member = s.CharField(source="member.code", max_length=NAME, required=False)
    sku = s.CharField(source="product.sku", max_length=NAME, required=False)
    kind = s.ChoiceField(Comment.Kind.choices)
    text = s.CharField(max_length=comments.CHARACTERS)
    at = Moment(help_text="With the rest, it tells a retry from a new comment.")
    rating = s.FloatField(min_value=0, max_value=100, required=False)


@extend_schema(parameters=[OpenApiParameter("member", str)])
class Comments(ByMethod):
    serializer_class = CommentShape

    def get_queryset(self) -> QuerySet[Comment]:
        return _of_member(Comment.objects.all(), self.request)

    @extend_schema(request=CommentShape(many=True), responses=Stored)
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """One comment or many. Her latest `request` is her request note."""
        sent = read(CommentShape, request.data, many=True)
        products = _products(sent)
        comments.store(
            [
                comments.Said(
                    row,
                    c.get("member", {}).get("code", ""),
                    products.get(c.get("product", {}).get("sku")),
                    c["kind"],
                    c["text"],
                    c["at"],
                    c.get("rating"),
                )
                for row, c in enumerate(sent, 1)
            ]
        )
        return Response({"received": len(sent)})


class NoteShape(s.Serializer):
    text = s.CharField(max_length=comments.CHARACTERS)
    at = s.DateTimeField(read_only=True)
    by = s.CharField(source="user.username", read_only=True)


class Notes(ListAPIView):
    roles, serializer_class = [Role.STYLIST], NoteShape

    def get_queryset(self) -> QuerySet[Note]:
        return (
            Note.objects.filter(member__code=self.kwargs.get("member"))
            .select_related("user")
            .order_by("-pk")
        )

    def post(self, request: Request, member: str) -> Response:
        typed, hers = read(NoteShape, request.data), get_object_or_404(Member, code=member)
        return Response(NoteShape(hers.notes.create(user=cast(User, request.user), **typed)).data)
