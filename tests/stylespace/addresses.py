"""Every address of the site, and a shop that has a thing behind each."""

import io
import re

from django.apps import apps
from django.core.files.base import ContentFile
from django.urls import URLResolver, get_resolver

from catalog.duplicates.models import Duplicate
from catalog.models import Attribute, Product
from recommender.boards import photos
from recommender.boards.models import EDGES
from recommender.comments.models import Theme
from recommender.models import MatchRule, Member, Note
from stylespace.core import people
from stylespace.core.tables import importing
from stylespace.demo import shop
from tagging.models import Proposal, Ruling
from tests.helpers import Api, picture

# What an id counts, by the words before it. The first that fits is taken.
_IDS = {
    "(members|boards)/photos": "recommender.BoardPhoto",
    "pieces": "recommender.BoardPiece",
    "photos": "catalog.Photo",
    "people|password|sign-in": "core.User",
    "tokens": "core.Token",
    "imports": "core.Import",
    "catalogue|tag|tiles|^review": "catalog.Product",
    "categories": "catalog.Category",
    "duplicates": "catalog.Duplicate",
    "changes": "catalog.Change",
    "values": "catalog.Value",
    r"taxonomy|attributes|suggestions|agreement|review|review/\d+": "catalog.Attribute",
    "campaigns": "tagging.Campaign",
    "rulings": "tagging.Ruling",
    "proposals": "tagging.Proposal",
    "members": "recommender.Member",
    "boxes": "recommender.Box",
    "items": "recommender.BoxItem",
    "rules": "recommender.MatchRule",
    "outfits": "recommender.Outfit",
    "themes": "recommender.Theme",
    "experiments": "recommender.Experiment",
}


def _routes(resolver, start=""):
    for entry in resolver.url_patterns:
        route = start + str(entry.pattern)
        nested = isinstance(entry, URLResolver)
        yield from _routes(entry, route) if nested else [(route, entry.callback)]


ROUTES = dict(_routes(get_resolver()))


def api_methods(view):
    every = ("GET", "POST", "PUT", "PATCH", "DELETE")
    return [method for method in every if hasattr(getattr(view, "cls", None), method.lower())]


def filled(route, value="1"):
    return "/" + re.sub("<[^>]+>", value, route)


def _first(label):
    return apps.get_model(label).objects.order_by("pk").first()


def existing(route):
    """The address of a thing in the furnished shop."""
    while found := re.search(r"<\w+:(\w+)>", route):
        before, product = route[: found.start()], _first("catalog.Product")
        value = {
            "sku": product.sku,
            "member": _first("recommender.Member").code,
            "digest": Product.objects.exclude(cover="").first().cover,
            "size": "thumb",
            "token": "spent",
            "name": "imports" if "jobs" in before else "taxonomy",
        }.get(found[1])
        value = value or next(
            _first(m).pk for w, m in _IDS.items() if re.search(f"({w})/$", before)
        )
        route = f"{before}{value}{route[found.end() :]}"
    return f"/{route}"


def furnish():
    """The demo, and one of each thing that it lacks."""
    shop.make(20, 4, 1, print)
    api, member, admin = Api(name="Furnisher"), Member.objects.first(), people.account("Demo admin")
    first, second = Product.objects.order_by("pk")[:2]
    asked = Attribute.objects.filter(parent=None, categories=()).order_by("pk").first()
    api("post", "campaigns/", name="Spring", products=[first.sku], attributes=[asked.pk])
    api("post", f"products/{first.sku}/flags/", attribute=asked.pk, note="Too dull.")
    Ruling.objects.create(product=second, attribute=asked, values=(), user=admin)
    api("post", "catalogue/status/", skus=[Product.objects.last().sku], status="draft")
    importing.upload("products", ContentFile(b"sku\nA\n", "stock.csv"), admin)
    board = photos.add(member, io.BytesIO(picture(size=(200, 200))))
    photos.draw(board, dict(zip(EDGES, (0.1, 0.1, 0.9, 0.9), strict=True)))
    Note.objects.create(member=member, user=admin, text="Likes opals.")
    Theme.objects.create(kind="feedback", name="Clasps", comments=1, sentences=1)
    MatchRule.objects.get_or_create(category=None)
    Duplicate.objects.get_or_create(first=first, second=second)
    proposal = {"kind": "value", "attribute": asked, "name": "Horn", "product": first}
    Proposal.objects.create(tagger=admin, key="horn", **proposal)
