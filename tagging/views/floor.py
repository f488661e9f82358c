"""The pages that taggers work on. Their scripts do the rest through the API."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.models import Attribute, Product
from catalog.taxonomy import index
from stylespace.core.pages import ids_in
from stylespace.core.roles import Request, for_taggers
from tagging import floor
from tagging.queue import claims


@for_taggers
def one_at_a_time(request: Request, pk: int | None = None) -> HttpResponse:
    product = get_object_or_404(Product, pk=pk) if pk is not None else None
    start = {
        "taxonomy": floor.taxonomy(),
        "today": floor.products_today(request.user),
        "chosen": product and floor.chosen_item(product, request.user),
        "afterwards": product and product.get_absolute_url(),
    }
    waiting = None if product else claims.waiting(claims.open_to(request.user))
    return render(request, "tagging/floor.html", {"start": start, "waiting": waiting})


@for_taggers
def grid(request: Request) -> HttpResponse:
    taxonomy = index.current()
    questions = [
        (attribute, [value for value in taxonomy.values(attribute) if not taxonomy.is_no(value.pk)])
        for attribute in taxonomy.asking_order
    ]
    wanted = ids_in(request.GET.getlist("value"))
    value = next((v for _, values in questions for v in values if v.pk in wanted), None)
    if value is None:
        return render(request, "tagging/grid_choice.html", {"questions": questions})
    yes_no = value.attribute.kind == Attribute.Kind.YES_NO
    start = {
        "attribute": value.attribute_id,
        "version": value.attribute.version,
        "value": value.pk,
        "no": next((v.pk for v in taxonomy.values(value.attribute) if taxonomy.is_no(v.pk)), None),
        "today": floor.products_today(request.user),
    }
    return render(request, "tagging/grid.html", {"start": start, "value": value, "yes_no": yes_no})


@for_taggers
@require_POST
def bring_back(request: Request) -> HttpResponse:
    claims.bring_back_skipped(request.user)
    return redirect("tag")


@for_taggers
def progress(request: Request) -> HttpResponse:
    return render(request, "tagging/progress.html", floor.progress(request.user))
