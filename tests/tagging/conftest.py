import secrets

import pytest

from catalog.models import Attribute, Product, Value
from tagging.queue import needs
from tests.helpers import finish_short_jobs, load

TAXONOMY = """\
attribute,value,kind,categories,only_if
Type,Huggie,one,Earrings,
Type,Jacket,,,
Metal,Gold,one,,
Metal,Gilt,,,
Metal,Silver,,,
Stone,Opal,several,,
Stone,Pearl,,,
Stone colour,White,one,,Stone
"""


class Tagger:
    """Works through the API, with things named as the shop names them."""

    def __init__(self, client):
        self.client, self.person = client, client.person

    def call(self, name, status=200, /, **body):
        response = self.client.post(f"/api/v1/tagging/{name}/", body, "application/json")
        assert response.status_code == status, response.content
        return response.data

    def take(self, count=1, **more):
        """The questions for each product that she is handed."""
        names = dict(Attribute.objects.values_list("pk", "name"))
        items = self.call("next", count=count, **more)["items"]
        return {item["sku"]: [names[pk] for pk in item["questions"]] for item in items}

    def answer(self, sku, answers, key=None, status=200, chosen=False, about=None, **more):
        replies = []
        for name, said in answers.items():
            reply = {"attribute": Attribute.objects.get(name=name).pk, "milliseconds": 2000}
            if said in ("none", "unsure", "withdrawn"):
                reply["state"] = said
            else:
                reply["values"] = [value(name, part).pk for part in said.split("+")]
            replies.append(reply | ({"about": value(name, about).pk} if about else {}))
        entry = {"product": product(sku).pk, "answers": replies, **more}
        return self.call(
            "ballots", status, key=key or secrets.token_hex(4), entries=[entry], chosen=chosen
        )


def product(sku):
    return Product.objects.get(sku=sku)


def value(attribute, name):
    return Value.objects.get(attribute__name=attribute, name=name)


@pytest.fixture
def shop(db):
    load("taxonomy", TAXONOMY)
    load("products", "sku,category,status\nA,Rings,\nB,Earrings,\nC,Rings,\nD,Rings,draft\n")
    finish_short_jobs()


@pytest.fixture
def no_sample(monkeypatch):
    monkeypatch.setattr(needs, "draw", lambda product: float("inf"))


@pytest.fixture
def ann(sign_in):
    return Tagger(sign_in("ann", "tagger"))


@pytest.fixture
def bea(sign_in):
    return Tagger(sign_in("bea", "tagger"))


@pytest.fixture
def cy(sign_in):
    return Tagger(sign_in("cy", "tagger"))
