"""A product's page and its form."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import normalize_newlines

from catalog import products
from catalog.models import Product, Variant
from catalog.taxonomy import index
from stylespace.core import limits, panels
from stylespace.core.errors import Refused, Stale
from stylespace.core.pages import form_page, posted
from stylespace.core.roles import Request, for_admins, for_staff
from stylespace.core.turns import take_turn


class PricedForm(forms.ModelForm):
    def clean_price(self) -> Any:
        if (price := self.cleaned_data["price"]) is not None and price < 0:
            raise forms.ValidationError("A price cannot be negative.")
        return price


class ProductForm(PricedForm):
    category_name = forms.CharField(
        label="Category",
        max_length=limits.NAME_CHARACTERS,
        required=False,
        widget=forms.TextInput({"list": "categories", "autocomplete": "off"}),
    )
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    field_order = ["title", "sku", "category_name"]

    class Meta:
        model = Product
        fields = ["sku", "title", "brand", "price", "status", "composition", "description"]
        widgets = {
            "composition": forms.Textarea({"rows": 1}),
            "description": forms.Textarea({"rows": 4}),
        }

    def clean_composition(self) -> str:
        return normalize_newlines(self.cleaned_data["composition"])

    def clean_description(self) -> str:
        return normalize_newlines(self.cleaned_data["description"])


class VariantForm(PricedForm):
    stock = forms.IntegerField(min_value=-(10**9), max_value=10**9, required=False)

    class Meta:
        model = Variant
        fields = ["size", "colour", "options", "sku", "stock", "price"]


VariantForms = forms.inlineformset_factory(
    Product, Variant, VariantForm, extra=2, max_num=limits.VARIANTS
)


@for_staff
def detail(request: Request, pk: int) -> HttpResponse:
    product = get_object_or_404(Product.objects.select_related("category"), pk=pk)
    context = {
        "product": product,
        "photos": list(product.photos.all()),
        "variants": list(product.variants.all()),
        "keywords": product.keywords.order_by("key"),
        "panels": panels.render_all(request, product),
    }
    return render(request, "catalog/product.html", context)


@for_admins
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    product = Product() if pk is None else get_object_or_404(Product, pk=pk)
    shown = {"category_name": product.category, "seen": products.seen(product) if pk else ""}
    form = ProductForm(instance=product, initial=shown, **posted(request))
    variants = VariantForms(instance=product, **posted(request))

    @transaction.atomic
    def save(form: ProductForm) -> HttpResponse:
        if pk:
            take_turn()
            if products.seen(Product.objects.get(pk=pk)) != form.cleaned_data["seen"]:
                raise Stale
        if not variants.is_valid():
            raise Refused("Check the variants below.")
        kept = [
            row.instance
            for row in variants
            if row not in variants.deleted_forms and (row.instance.pk or row.has_changed())
        ]
        products.save(product, kept, form.cleaned_data["category_name"])
        messages.success(request, f"Saved {product}.")
        return redirect(product)

    context = {"product": product, "variants": variants, "categories": index.current().categories}
    return form_page(request, form, save, "catalog/product_form.html", **context)
