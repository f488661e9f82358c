"""The chips of a request note, on the desk and in the API."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST
from rest_framework import serializers as s

from catalog.browsing import listing
from recommender.models import Member
from recommender.steering import requests
from recommender.steering.requests import Asked
from stylespace.core.api.routing import STYLISTS, Call, endpoint
from stylespace.core.api.shapes import name, shape
from stylespace.core.pages import back
from stylespace.core.roles import Request, for_stylists

Chip = shape(
    "RequestChip",
    key=name(),
    label=name(),
    denied=s.BooleanField(help_text="True for a “no”."),
    removed=s.BooleanField(),
    steers=s.BooleanField(help_text="False once it is removed, or a box has answered it."),
    in_stock=s.IntegerField(help_text="The pieces that it names."),
)
Change = shape("RequestChipChange", key=name(), removed=s.BooleanField())


def chips(asked: Asked | None) -> list[dict[str, Any]]:
    if asked is None:
        return []
    shelf, standing = listing.current().shelf(), asked.standing(True) + asked.standing(False)
    return [
        {
            "key": wish.key,
            "label": wish.label,
            "denied": wish.denied,
            "removed": wish.key in asked.removed,
            "steers": wish in standing,
            "in_stock": int((wish.pieces[: len(shelf)] & shelf[: len(wish.pieces)]).sum()),
        }
        for wish in asked.understood
    ]


@for_stylists
@require_POST
def toggle(request: Request, pk: int) -> HttpResponse:
    key = request.POST.get("remove") or request.POST.get("restore", "")
    requests.set_aside(get_object_or_404(Member, pk=pk), key, "remove" in request.POST)
    return back(request)


@endpoint(STYLISTS, lists=Chip)
def understood(call: Call, member: str) -> Any:
    """What was understood from her latest request note."""
    return chips(requests.of(get_object_or_404(Member, code=member)))


@endpoint(STYLISTS, takes=Change)
def change(call: Call, member: str) -> None:
    """Removes a chip, or brings it back."""
    requests.set_aside(get_object_or_404(Member, code=member), **call.typed)
