"""The tagging API's endpoints."""

from typing import Any, cast

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from catalog.signals import TAXONOMY
from catalog.taxonomy import index
from stylespace.core import stamps
from stylespace.core.errors import Refused
from stylespace.core.models import Role, User
from tagging import ballots, floor, proposals
from tagging.api import shapes
from tagging.queue import claims


class TaggerView(APIView):
    roles = [Role.TAGGER]

    def read(self, shape: type[Serializer]) -> tuple[User, dict[str, Any]]:
        tagger, serializer = cast(User, self.request.user), shape(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        typed = dict(serializer.validated_data)
        if typed.pop("tagger", tagger.pk) != tagger.pk:
            raise PermissionDenied("These answers are someone else's.")
        return tagger, typed


class TaxonomyView(TaggerView):
    """The attributes in the order they are asked, with their values, scopes and conditions."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        return Response(floor.taxonomy())


class Next(TaggerView):
    """Claims products for you, and renews the claims that you `have`."""

    @extend_schema(request=shapes.Asking, responses=shapes.Handed)
    def post(self, request: Request) -> Response:
        tagger, typed = self.read(shapes.Asking)
        about = None
        if "about" in typed and (about := index.current().all_values.get(typed["about"])) is None:
            raise Refused(f"No value has the id {typed['about']}.")
        lost = claims.renew(tagger, typed["have"]) if typed["have"] else []
        taken = claims.take(tagger, typed["page"], typed["count"], typed["have"], about)
        return Response(
            {
                "items": floor.items(taken),
                "lost": lost,
                "taxonomy": stamps.current(TAXONOMY),
                "waiting": {} if taken or not typed["count"] else floor.why_nothing(tagger),
            }
        )


class Leave(TaggerView):
    """Gives back this page's claims, except those that you still `have`."""

    @extend_schema(request=shapes.Leaving, responses={204: None})
    def post(self, request: Request) -> Response:
        tagger, typed = self.read(shapes.Leaving)
        claims.leave(tagger, typed["page"], typed["have"])
        return Response(status=204)


class Ballots(TaggerView):
    """Casts your votes. Safe to retry."""

    @extend_schema(request=shapes.BallotShape, responses=shapes.Counted)
    def post(self, request: Request) -> Response:
        tagger, typed = self.read(shapes.BallotShape)
        return Response({"counted": ballots.submit(tagger, **typed)})


class Proposals(TaggerView):
    """Proposes a value or an attribute, or flags an unclear definition. Safe to retry."""

    @extend_schema(request=shapes.ProposalShape, responses={204: None})
    def post(self, request: Request) -> Response:
        tagger, typed = self.read(shapes.ProposalShape)
        proposals.propose(tagger, **typed)
        return Response(status=204)
