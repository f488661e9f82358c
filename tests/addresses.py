"""Every address of the site, filled in with things that the shop has."""

import re
from itertools import cycle, islice
from urllib.parse import quote

from django.apps import apps
from django.urls import URLResolver, get_resolver

# What the id after each of these words is the id of.
_IDS = {
    **dict.fromkeys(["people", "password", "sign-in"], "core.User"),
    "tokens": "core.Token",
    "photos": "catalog.Photo",
    "duplicates": "catalog.Duplicate",
    "changes": "catalog.Change",
    "rulings": "tagging.Ruling",
    "pieces": "recommender.BoardPiece",
    "items": "recommender.BoxItem",
    "imports": "core.Import",
    "outfits": "recommender.Outfit",
    "members": "recommender.Member",
    "members/photos": "recommender.BoardPhoto",
    "boards/photos": "recommender.BoardPhoto",
    "themes": "recommender.Theme",
    "experiments": "recommender.Experiment",
    "boxes": "recommender.Box",
    "rules": "recommender.MatchRule",
    "categories": "catalog.Category",
    "campaigns": "tagging.Campaign",
    "proposals": "tagging.Proposal",
    "values": "catalog.Value",
    "pk>/review": "catalog.Attribute",
    **dict.fromkeys(["catalogue", "tag", "tiles", "review"], "catalog.Product"),
    **dict.fromkeys(["taxonomy", "attributes", "agreement", "suggestions"], "catalog.Attribute"),
}
_NAMED = {
    "sku": ("catalog.Product", "sku"),
    "member": ("recommender.Member", "code"),
    "digest": ("catalog.Product", "cover"),
    "attribute": ("catalog.Attribute", "pk"),
}


def views(resolver=None, start="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        path = start + str(entry.pattern)
        yield from (
            views(entry, path) if isinstance(entry, URLResolver) else [(path, entry.callback)]
        )


def patterns():
    return [path for path, _ in views()]


def _choices(before, name):
    if name == "size":
        return ["tile"]
    if before.endswith("product_id>/"):
        name = "attribute"
    words = sorted((word for word in _IDS if before.endswith(f"/{word}/")), key=len)
    model, column = _NAMED.get(name) or (words and _IDS[words[-1]], "pk")
    if not model:
        return []
    rows = apps.get_model(model).objects.order_by("pk").values_list(column, flat=True)
    return [quote(str(value)) for value in rows[:200] if value]


def filled(pattern, count=1):
    """That many addresses, of different things where there are enough. None if it has no such thing."""
    holes = list(re.finditer(r"<\w+:(\w+)>", pattern))
    choices = [_choices(pattern[: hole.start()], hole[1]) for hole in holes]
    if not all(choices):
        return []
    form = re.sub(r"<\w+:\w+>", "{}", pattern)
    columns = [islice(cycle(own), count) for own in choices]
    return [form.format(*row) for row in zip(*columns, strict=True)] or [form] * count
