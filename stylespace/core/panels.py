"""Lets other apps add a panel to the product page without the catalogue knowing them."""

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
    place: str = "below"  # Or "beside" the photo.


_PANELS: dict[str, Panel] = {}


def register(panel: Panel) -> None:
    _PANELS[panel.template] = panel


def render_all(request: Request, product: Any) -> dict[str, list[str]]:
    rendered: dict[str, list[str]] = {"beside": [], "below": []}
    for panel in sorted(_PANELS.values(), key=lambda panel: panel.position):
        if (context := panel.context(request, product)) is not None:
            rendered[panel.place].append(render_to_string(panel.template, context, request))
    return rendered
