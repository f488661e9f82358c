"""“Goes with”, on a product's page and on the desk."""

from typing import Any

import numpy as np

from catalog.models import Product
from catalog.taxonomy import index
from recommender.candidates.desk import Desk
from recommender.engine.complements.matching import COUNT, Matcher
from recommender.looks import matches
from recommender.models import Box
from stylespace.core.pages import first_id
from stylespace.core.panels import Panel
from stylespace.core.roles import Request

CATEGORIES, EACH = 3, 5  # Until one category is chosen.


def offered(
    request: Request, matcher: Matcher, products: list[int], allowed: np.ndarray, each: int = EACH
) -> dict[str, Any]:
    """What goes with these products: in the usual categories, or the one that was asked for."""
    going, taxonomy = matcher.categories(products, allowed), index.current()
    chosen = [own for own in going if own == first_id(request.GET, "with")]
    count = COUNT if chosen else each
    return {
        "groups": matches.goes_with(
            matcher, products, chosen or going[:CATEGORIES], allowed, count, taxonomy
        ),
        "categories": [taxonomy.category(own) for own in going],
        "chosen": chosen,
        "caveat": matches.caveat(matcher, products),
    }


def _for_product(request: Request, product: Product) -> dict[str, Any]:
    matcher = matches.current()
    return offered(request, matcher, [product.pk], matches.shelf_for(matcher)) | {"piece": product}


def _for_member(request: Request, desk: Desk) -> dict[str, Any] | None:
    if not (desk.items and desk.box and desk.box.state == Box.State.DRAFT):
        return None
    matcher, context = matches.current(), desk.picking(request.user)
    allowed = matches.shelf_for(matcher, desk.shelf)
    context |= offered(request, matcher, context["boxed"], allowed, each=2)
    products = [product for group in context["groups"] for product, _ in group.pieces]
    checks = desk.fit.check(products)
    return context | {"pieces": [{"product": p, "check": checks[p.pk]} for p in products]}


ALL = (
    Panel("recommender/looks/product_panel.html", _for_product, position=60),
    Panel("recommender/looks/desk_panel.html", _for_member, 10, "beside", "member"),
)
