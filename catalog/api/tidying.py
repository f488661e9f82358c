"""Categories, keywords and the change log."""

from typing import Any

from django.db.models import Count, Model
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog import categories, changes, keywords
from catalog.models import Category, Change, Keyword
from catalog.views.tidying import MapForm
from stylespace.core.api.routing import ADMINS, STAFF, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, model_shape, name, row_ids, shape
from stylespace.core.errors import Refused
from stylespace.core.names import name_key, tidy

Search = shape("NameFilter", q=name(default=""))
CategoryRow = model_shape(
    "Category", Category, "id name merged_into", products=s.IntegerField(source="uses")
)
KeywordRow = model_shape(
    "Keyword", Keyword, "id name value", products=s.IntegerField(source="uses")
)
Merge = shape(
    "CategoryMerge", categories=row_ids(min_length=1), name=name(help_text="Made if it is new.")
)
Mapped = shape(
    "KeywordsMapped",
    clashes=s.IntegerField(help_text="Products with keywords for more values than it takes."),
)
ChangeRow = model_shape(
    "Change",
    Change,
    "id description at undone_at",
    by=s.CharField(source="user", allow_null=True),
    undone_by=s.CharField(allow_null=True),
)
WhichChanges = shape(
    "ChangeFilter",
    q=name(source="description__icontains", required=False),
    standing=s.BooleanField(source="undone_at__isnull", required=False, help_text="Not undone."),
)


def _all_of(model: type[Model], ids: list[int]) -> list[Any]:
    found = model._default_manager.in_bulk(ids)
    if unknown := set(ids) - set(found):
        raise Refused(f"No {model._meta.verbose_name} has the id {min(unknown)}.")
    return list(found.values())


@endpoint(STAFF, takes=Search, lists=CategoryRow)
def category_list(call: Call) -> Any:
    found = Category.objects.filter(key__contains=name_key(call.typed["q"]))
    return found.annotate(uses=Count("products")).order_by("-uses", "key")


@endpoint(ADMINS, takes=shape("CategoryName", name=name()))
def rename_category(call: Call, pk: int) -> None:
    categories.rename(get_object_or_404(Category, pk=pk), call.typed["name"], call.user)


@endpoint(ADMINS, takes=Merge, gives=model_shape("MergedCategory", Category, "id name"))
def merge_categories(call: Call) -> Category:
    chosen = _all_of(Category, call.typed["categories"])
    return categories.merge(chosen, call.typed["name"], call.user)


@endpoint(ADMINS, takes=Search, lists=KeywordRow)
def keyword_list(call: Call) -> Any:
    return keywords.counted(call.typed["q"])


@endpoint(
    ADMINS, takes=form_shape("KeywordMap", MapForm, keywords=row_ids(min_length=1)), gives=Mapped
)
def map_keywords(call: Call) -> Any:
    """Names an attribute and a value. With no value, each keyword becomes that of its own name."""
    target = {key: tidy(text) for key, text in checked(MapForm, call.typed).cleaned_data.items()}
    chosen = _all_of(Keyword, call.typed["keywords"])
    return {"clashes": keywords.map_to(chosen, **target, user=call.user)}


@endpoint(ADMINS, takes=shape("KeywordUnmap", keywords=row_ids(min_length=1)))
def unmap_keywords(call: Call) -> None:
    keywords.unmap(_all_of(Keyword, call.typed["keywords"]), call.user)


@endpoint(ADMINS, takes=WhichChanges, lists=ChangeRow)
def change_log(call: Call) -> Any:
    """The newest first."""
    log = Change.objects.filter(**call.typed).select_related("user", "undone_by")
    return log.defer("steps").order_by("-pk")


@endpoint(ADMINS)
def undo(call: Call, pk: int) -> None:
    changes.undo(get_object_or_404(Change, pk=pk), call.user)
