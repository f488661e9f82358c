"""Tags and filters that every template has."""

from decimal import Decimal
from functools import lru_cache
from urllib.parse import urlencode

from babel.numbers import format_currency
from django import template
from django.template import Context
from django.urls import reverse

from stylespace.core import images

register = template.Library()


@register.filter
@lru_cache(maxsize=5_000)
def money(amount: Decimal | None, currency: str) -> str:
    if amount is None:
        return ""
    return format_currency(amount, currency, locale="en_US").removesuffix(".00")


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None or share == "" else f"{share:.{decimals}%}"


@register.filter
def hue(number: int) -> str:
    """Neighbouring numbers get colours far apart, by steps of the golden angle."""
    return f"oklch({(0.62, 0.74, 0.5)[number % 3]} 0.13 {(350 + 137.5 * number) % 360:.0f})"


@register.inclusion_tag("components/nav_link.html", takes_context=True)
def nav_link(context: Context, name: str, label: str, key: str) -> dict[str, object]:
    return {"name": name, "label": label, "key": key, "path": context["request"].path}


@register.inclusion_tag("components/tab.html", takes_context=True)
def tab(context: Context, name: str, label: str, **query: str) -> dict[str, object]:
    kept = urlencode({key: value for key, value in query.items() if value})
    return {"name": name, "label": label, "query": kept, "path": context["request"].path}


@register.filter
def photo(digest: str, size: str) -> str:
    return reverse("photo", args=[size, digest])


@register.filter
def statistic(number: float | None) -> str:
    return "undefined" if number is None or number == "" else f"{number:.2f}"


@register.filter
def under(path: str, start: str) -> bool:
    return path == start or (start != "/" and path.startswith(start))


@register.simple_tag
def photo_types() -> str:
    """What a file input accepts. Not every system knows HEIC's media type."""
    return ",".join([*(f"image/{form.lower()}" for form in images.FORMATS), ".heic"])
