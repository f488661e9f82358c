"""The themes of members' feedback and requests."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.models import Product
from recommender.comments import editing, reports, supply
from recommender.comments.models import Theme
from recommender.models import Comment, Member
from stylespace.core.api.routing import ADMINS, STYLISTS, Call, endpoint
from stylespace.core.api.shapes import name, row_id, shape


def _texts(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(), **options)


Query = shape("ThemeQuery", kind=s.ChoiceField(Comment.Kind.choices, default="feedback"))
ListQuery = shape("ThemesQuery", Query, hidden=s.BooleanField(default=False))
Change = shape(
    "ThemeChange",
    name=name(allow_blank=True, help_text="Empty, it is named after its keywords."),
    hidden=s.BooleanField(),
    merged_into=row_id(allow_null=True, help_text="Null parts it again."),
)
Trend = shape(
    "ThemeTrend",
    direction=s.CharField(help_text="rising, falling or steady"),
    recent=s.IntegerField(help_text="Comments in the latest 60 days."),
    earlier=s.IntegerField(help_text="Comments in the 180 days before those."),
    recent_share=s.FloatField(),
    earlier_share=s.FloatField(),
)
Named = shape("ThemeName", id=s.IntegerField(), name=s.CharField(source="__str__"))
ThemeRow = shape(
    "Theme",
    Named,
    kind=s.CharField(),
    hidden=s.BooleanField(),
    merged_into=s.IntegerField(source="merged_into_id", allow_null=True),
    comments=s.IntegerField(),
    sentences=s.IntegerField(),
    rating=s.FloatField(allow_null=True),
    keywords=_texts(),
    months=s.ListField(child=s.IntegerField(), help_text="Comments in the summary's months."),
    trend=Trend(allow_null=True),
)
Share = shape("ThemeShare", comments=s.IntegerField(), of=s.IntegerField(), share=s.FloatField())
ThemeShare = shape("SaidOf", Share, theme=Named())
Stock = shape(
    "ThemeStock",
    matched_on=_texts(),
    in_stock=s.IntegerField(),
    sold_out=s.IntegerField(),
    stock_share=s.FloatField(),
    skus=_texts(help_text="The newest few that are in stock."),
)
Details = shape(
    "ThemeDetails",
    theme=ThemeRow(),
    parts=Named(many=True),
    quotes=_texts(),
    products=shape("ThemeProduct", Share, sku=s.CharField(source="product.sku"))(many=True),
    stock=Stock(allow_null=True),
)
Summary = shape(
    "ThemesSummary",
    comments=s.IntegerField(),
    sentences=s.IntegerField(),
    unthemed_share=s.FloatField(),
    months=_texts(),
    monthly=s.ListField(child=s.IntegerField()),
    updating=s.BooleanField(),
    notice=s.CharField(help_text="Why comments are not being read, if they are not."),
)


@endpoint(STYLISTS, takes=ListQuery, lists=ThemeRow)
def themes(call: Call) -> Any:
    """The largest first."""
    return reports.listed(**call.typed)


@endpoint(STYLISTS, takes=Query, gives=Summary)
def themes_summary(call: Call) -> Any:
    return reports.summary(**call.typed)


@endpoint(STYLISTS, gives=Details)
def theme(call: Call, pk: int) -> Any:
    own = get_object_or_404(Theme, pk=pk)
    return {
        "theme": own,
        "parts": own.parts.order_by("pk"),
        "quotes": reports.quotes([own])[pk],
        "products": reports.said_of_most(own),
        "stock": supply.matching(own) if own.kind == "request" else None,
    }


@endpoint(ADMINS, takes=Change, gives=ThemeRow)
def change_theme(call: Call, pk: int) -> Theme:
    """Renames, hides or merges it, for good. Its counts follow in the background."""
    return editing.change(get_object_or_404(Theme, pk=pk), **call.typed)


@endpoint(ADMINS)
def find_themes(call: Call) -> None:
    """Clusters the comments again, in the background."""
    editing.find_again()


@endpoint(STYLISTS, lists=shape("MovingRequest", Trend, Stock, theme=Named()))
def moving_requests(call: Call) -> Any:
    """The rising and falling requests, with the stock that matches them."""
    return supply.moving()


@endpoint(STYLISTS, lists=ThemeShare)
def product_themes(call: Call, sku: str) -> Any:
    return reports.of_product(get_object_or_404(Product, sku=sku))


@endpoint(STYLISTS, lists=ThemeShare)
def member_themes(call: Call, member: str) -> Any:
    return reports.of_member(get_object_or_404(Member, code=member))
