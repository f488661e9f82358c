"""Listing, reading and editing products."""

from functools import partial
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog import categories, products
from catalog.browsing import facets
from catalog.browsing.filters import Filters
from catalog.browsing.listing import SORTS, STATUSES
from catalog.files.skus import find_each
from catalog.models import Photo, Product, Variant
from catalog.views.product import ProductForm, VariantForm
from stylespace.core import limits, shop
from stylespace.core.api.routing import ADMINS, STAFF, Call, endpoint
from stylespace.core.api.shapes import (
    checked,
    form_shape,
    model_shape,
    name,
    names,
    row_id,
    row_ids,
    shape,
)
from stylespace.core.errors import Stale
from stylespace.core.templatetags.pages import money
from stylespace.core.turns import take_turn

_TILE = "id sku title category brand price status in_stock listed_at cover"
Tile = model_shape("ProductTile", Product, _TILE)
PhotoRow = model_shape("Photo", Photo, "id product source digest state error chosen")
Whole = model_shape(
    "Product",
    Product,
    f"{_TILE} composition description",
    category_name=s.CharField(source="category", allow_null=True),
    variants=model_shape("Variant", Variant, "id size colour options sku stock price")(many=True),
    photos=PhotoRow(many=True),
    keywords=names(source="keyword_names"),
    seen=s.CharField(),
)
Edit = form_shape(
    "ProductEdit",
    ProductForm,
    status=s.ChoiceField(STATUSES, required=False),
    variants=s.ListField(
        child=form_shape("VariantEdit", VariantForm, id=row_id(required=False))(),
        max_length=limits.VARIANTS,
        required=False,
        help_text="All of them: one with no `id` is added, and one that is left out is removed.",
    ),
)
Query = shape(
    "ProductFilter",
    q=name(required=False),
    sort=s.ChoiceField(list(SORTS), required=False),
    status=s.ChoiceField([*STATUSES, "any"], default="active"),
    stock=s.ChoiceField(["in", "out"], required=False),
    category=row_ids(required=False, help_text="0 is no category."),
    keyword=row_ids(required=False),
    tag=row_ids(required=False, help_text="Values' ids. Taggers cannot filter by them."),
    price=names(required=False, help_text="Ranges such as 20-50, 20- or -50."),
)
Option = shape(
    "FacetOption",
    value=s.CharField(),
    label=s.CharField(),
    products=s.IntegerField(),
    chosen=s.BooleanField(),
)
Facet = shape("Facet", name=s.CharField(), title=s.CharField(), options=Option(many=True))
Done = shape("BulkChange", description=s.CharField())


def _filters(call: Call) -> Filters:
    # Taggers answer blind, so only other roles see who has which tag.
    return Filters(call.request.query_params, by_tags=call.user.can_style)


def _whole(sku: str) -> Product:
    product = get_object_or_404(Product, sku=sku)
    vars(product).update(
        seen=products.seen(product),
        keyword_names=list(product.keywords.order_by("key").values_list("name", flat=True)),
    )
    return product


@endpoint(STAFF, takes=Query, lists=Tile, load=products.in_order)
def grid(call: Call) -> list[int]:
    """Repeating a filter widens the result, and different filters narrow it."""
    return _filters(call).ids().tolist()


@endpoint(STAFF, takes=Query, lists=Facet)
def facet_list(call: Call) -> list[facets.Facet]:
    """The choices for each filter of `products/`, with how many products each would give."""
    filters = _filters(call)
    found = facets.facets(filters, partial(money, currency=shop.current().currency))
    return [facets.Facet("status", "Status", facets.statuses(filters)), *found]


@endpoint(STAFF, gives=Whole)
def detail(call: Call, sku: str) -> Product:
    return _whole(sku)


@endpoint(ADMINS, takes=Edit, gives=Whole, status=201)
def create(call: Call) -> Product:
    return _save(Product(), {}, call.typed)


@endpoint(ADMINS, takes=Edit, gives=Whole)
@transaction.atomic
def edit(call: Call, sku: str) -> Product:
    take_turn()
    product = get_object_or_404(Product, sku=sku)
    if "seen" in call.typed and call.typed["seen"] != products.seen(product):
        raise Stale
    return _save(product, {variant.pk: variant for variant in product.variants.all()}, call.typed)


def _save(product: Product, stored: dict[int, Variant], typed: dict[str, Any]) -> Product:
    shown = vars(product) | {"category_name": str(product.category or "")}
    form, kept = checked(ProductForm, shown | typed, instance=product), []
    for at, row in enumerate(typed.get("variants", [{"id": pk} for pk in stored])):
        variant = stored.pop(row["id"], None) if "id" in row else Variant()
        try:
            if variant is None:
                raise s.ValidationError({"id": ["It is not this product's, or is listed twice."]})
            kept.append(checked(VariantForm, vars(variant) | row, instance=variant).instance)
        except s.ValidationError as error:
            raise s.ValidationError({"variants": {str(at): error.detail}}) from None
    return _whole(products.save(product, kept, form.cleaned_data["category_name"]).sku)


@endpoint(
    ADMINS,
    takes=shape("NewStatus", skus=names(min_length=1), status=s.ChoiceField(STATUSES)),
    gives=Done,
)
def set_status(call: Call) -> Any:
    """It is logged under `changes/`, and can be undone."""
    chosen = sorted(set(find_each(call.typed["skus"])))
    return {"description": products.set_status(chosen, call.typed["status"], call.user)}


@endpoint(ADMINS, takes=shape("NewCategory", skus=names(min_length=1), category=name()), gives=Done)
def set_category(call: Call) -> Any:
    """The category is made if it is new. Later imports leave these products in it."""
    chosen = sorted(set(find_each(call.typed["skus"])))
    return {"description": categories.assign(chosen, call.typed["category"], call.user)}
