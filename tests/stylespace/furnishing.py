"""Every address of the site, and a shop that has a thing behind each."""

import io
import re

from django.core.files.base import ContentFile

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
from tests import addresses
from tests.helpers import Api, picture

ROUTES = {route[1:]: view for route, view in addresses.views()}


def api_methods(view):
    every = ("GET", "POST", "PUT", "PATCH", "DELETE")
    return [method for method in every if hasattr(getattr(view, "cls", None), method.lower())]


def filled(route, value="1"):
    return "/" + re.sub("<[^>]+>", value, route)


def existing(route):
    """The address of a thing in the furnished shop."""
    route = route.replace("<slug:name>", "imports" if "jobs" in route else "taxonomy")
    return addresses.filled(f"/{route}".replace("<str:token>", "spent"))[0]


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
