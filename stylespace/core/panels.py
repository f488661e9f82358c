"""Lets apps add a panel to a product's or a member's page, without that page knowing them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string

from stylespace.core.roles import Request


@dataclass(frozen=True)
class Panel:
    template: str
    context: Callable[[Request, Any], dict[str, Any] | None]  # None hides the panel.
    position: int
    place: str = "below"  # Or "beside" the photo or the desk.
    page: str = "product"  # Or "member".


_PANELS: dict[str, Panel] = {}


def register(panel: Panel) -> None:
    _PANELS[panel.template] = panel


def render_all(request: Request, subject: Any, page: str = "product") -> dict[str, list[str]]:
    rendered: dict[str, list[str]] = {"beside": [], "below": []}
    for panel in sorted(_PANELS.values(), key=lambda panel: panel.position):
        if panel.page == page and (context := panel.context(request, subject)) is not None:
            rendered[panel.place].append(render_to_string(panel.template, context, request))
    return rendered
