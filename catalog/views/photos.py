"""Serving photos, adding and removing them, and listing those that failed."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from catalog import photos
from catalog.models import Photo, Product
from catalog.taxonomy import index
from stylespace.core import images
from stylespace.core.errors import Refused
from stylespace.core.pages import page_of, wants_csv
from stylespace.core.roles import Request, for_admins, for_staff
from stylespace.core.tables.writing import csv_response


@for_staff
@cache_control(private=True, max_age=30 * 24 * 3600, immutable=True)
def serve(request: Request, size: str, digest: str) -> HttpResponse:
    known = Photo.objects.filter(digest=digest).exists() or any(
        digest in value.examples for value in index.current().all_values.values()
    )
    if size not in images.RENDITIONS or not known:
        raise Http404
    try:
        return HttpResponse(images.rendition(digest, size), content_type="image/webp")
    except FileNotFoundError:
        raise Http404 from None


@for_admins
@require_POST
def upload(request: Request, pk: int) -> HttpResponse:
    product = get_object_or_404(Product, pk=pk)
    for file in request.FILES.getlist("photos"):
        try:
            photos.add(product, images.read_limited(file))
        except Refused as refusal:
            messages.error(request, f"{file.name}: {refusal}")
    return redirect(product)


@for_admins
@require_POST
def change(request: Request, pk: int) -> HttpResponse:
    photo = get_object_or_404(Photo, pk=pk)
    (photos.remove if request.POST.get("action") == "remove" else photos.make_main)(photo)
    return redirect("product", photo.product_id)


@for_admins
def overview(request: Request) -> HttpResponseBase:
    if request.method == "POST":
        photos.fetch_again()
        messages.success(request, "The photos will be fetched in the background.")
        return redirect("photos")
    failed = Photo.objects.filter(state=Photo.State.FAILED).order_by("pk")
    if wants_csv(request):
        rows = failed.values_list("product__sku", "source", "error")
        return csv_response("failed-photos", ["sku", "image", "cause"], rows)
    context = {
        "page": page_of(request, failed.select_related("product")),
        "counts": dict(Photo.objects.order_by().values_list("state").annotate(Count("pk"))),
        "fetching": settings.FETCH_PHOTOS,
    }
    return render(request, "catalog/photos.html", context)
