"""Products' photos."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog import photos
from catalog.api.products import PhotoRow
from catalog.models import Photo, Product
from catalog.views.photos import serve
from stylespace.core import images
from stylespace.core.api.routing import ADMINS, STAFF, Call, endpoint
from stylespace.core.api.shapes import name, shape

Upload = shape("PhotoUpload", photo=s.FileField())
Which = shape(
    "PhotoFilter",
    state=s.ChoiceField(Photo.State.values, required=False),
    sku=name(source="product__sku", required=False),
)


@endpoint(ADMINS, takes=Which, lists=PhotoRow)
def every(call: Call) -> Any:
    return Photo.objects.filter(**call.typed).order_by("pk")


@endpoint(STAFF, file="image/webp")
def picture(call: Call, size: str, digest: str) -> HttpResponse:
    """A photo by its `digest`, or by a product's `cover`. `size` is thumb, tile or large."""
    return serve(call.request._request, size, digest)  # type: ignore[arg-type]


@endpoint(ADMINS, takes=Upload)
def add(call: Call, sku: str) -> None:
    """Adding the same photo again does nothing."""
    photos.add(get_object_or_404(Product, sku=sku), images.read_limited(call.typed["photo"]))


@endpoint(ADMINS)
def remove(call: Call, pk: int) -> None:
    photos.remove(get_object_or_404(Photo, pk=pk))


@endpoint(ADMINS)
def make_main(call: Call, pk: int) -> None:
    photos.make_main(get_object_or_404(Photo, pk=pk))


@endpoint(ADMINS)
def fetch_again(call: Call) -> None:
    """Tries the photos whose download failed again, in the background."""
    photos.fetch_again()
