"""The clients of the load run. Each notes what it was told, for the shop to be held to."""

import json
import random
import threading
import time
from collections import Counter, defaultdict
from http.client import HTTPConnection, HTTPException
from itertools import count

KINDS = ("viewed", "viewed", "viewed", "wishlisted", "liked")


class Ledger:
    """Lists, because adding to one needs no lock."""

    def __init__(self):
        self.over, self.seconds = threading.Event(), defaultdict(list)
        self.errors, self.refusals = [], []
        self.votes, self.events, self.boxes, self.bought, self.out = [], [], [], [], []


class Client:
    """Starts a round of work every `pause` seconds on average, or at once if it is behind."""

    def __init__(self, shop, name, token, ledger, pause):
        self.name, self.ledger, self.pause = name, ledger, pause
        self.luck, self.keys = random.Random(name), (f"{name}-{n}" for n in count())
        self.connection = HTTPConnection("127.0.0.1", shop.port, timeout=60)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, method, path, body=None):
        """None if it was refused, or failed."""
        started, sent = time.perf_counter(), None if body is None else json.dumps(body).encode()
        try:
            self.connection.request(method, f"/api/v1/{path}", sent, self.headers)
            response = self.connection.getresponse()
            status, data = response.status, response.read()
        except (OSError, HTTPException) as error:
            self.connection.close()
            status, data = 599, repr(error)
        self.ledger.seconds[type(self).__name__].append(time.perf_counter() - started)
        if status >= 400:
            noted = self.ledger.refusals if status == 400 else self.ledger.errors
            noted.append(f"{method} {path}: {status} {data[:200]}")
            return None
        return json.loads(data or "{}")

    def send(self, path, body):
        """One in twenty is sent twice, as if the reply had been lost."""
        reply = self.call("POST", path, body)
        if self.luck.random() < 0.05:
            self.call("POST", path, body)
        return reply

    def work(self):
        due = time.monotonic() + self.luck.uniform(0, self.pause)
        while not self.ledger.over.wait(max(due - time.monotonic(), 0)):
            due = time.monotonic() + self.pause * self.luck.uniform(0.5, 1.5)
            self.round()


class Tagger(Client):
    """Takes a product and answers its questions, mostly as the others would."""

    values = None

    def round(self):
        if self.values is None:
            attributes = self.call("GET", "tagging/taxonomy/")["attributes"]
            self.values = {a["id"]: [value["id"] for value in a["values"]] for a in attributes}
        for item in (self.call("POST", "tagging/next/", {}) or {}).get("items", []):
            answers = [self.answer(item["id"], attribute) for attribute in item["questions"]]
            entry = {"product": item["id"], "answers": answers, "skip": not answers}
            if self.send("tagging/ballots/", {"key": next(self.keys), "entries": [entry]}):
                self.ledger.votes += [(self.name, item["id"], a["attribute"]) for a in answers]

    def answer(self, product, attribute):
        values = self.values[attribute]
        place = product if self.luck.random() < 0.85 else self.luck.randrange(99)
        return {"attribute": attribute, "values": [values[place % len(values)]]}


class Stylist(Client):
    """Takes the next member, and sees a suggested box through to her feedback, or cancels it."""

    def round(self):
        if not (member := self.call("POST", "desk/next/", {})):
            return
        hers = f"members/{member['member']}"
        self.call("GET", f"{hers}/recommendations/")
        if not (box := self.call("POST", f"{hers}/draft/", {})):
            self.call("PATCH", f"{hers}/", {"status": "paused"})  # Nothing in stock suits her.
            return
        if box["items"] and self.luck.random() < 0.3:
            box = self.call("POST", f"boxes/items/{box['items'][0]['id']}/") or box
        path = f"boxes/{box['id']}/"
        for step in ["cancel"] if self.luck.random() < 0.1 else ["confirm", "ship"]:
            box = self.call("POST", path, {"step": step}) or box
        if box["state"] in ("draft", "confirmed"):  # It was refused, and must not be left open.
            box = self.call("POST", path, {"step": "cancel"}) or box
        if box["state"] == "shipped" and self.luck.random() < 0.7:
            kept = [item for item in box["items"] if self.luck.random() < 0.4]
            items = [{"item": item["id"], "outcome": "bought"} for item in kept]
            box = self.send(f"{path}feedback/", {"items": items, "close": True}) or box
        self.note(box)

    def note(self, box):
        self.ledger.boxes.append((box["id"], box["state"], len(box["items"])))
        for item in box["items"] if box["state"] != "cancelled" else ():
            if item["outcome"] in ("", "bought"):
                (self.ledger.bought if item["outcome"] else self.ledger.out).append(item["id"])


class Storefront(Client):
    """One visit: her recommendations, a product's similar pieces, and what she did."""

    members = skus = ()

    def round(self):
        member, sku = self.luck.choice(self.members), self.luck.choice(self.skus)
        self.call("GET", f"members/{member}/recommendations/")
        self.call("GET", f"products/{sku}/similar/?member={member}")
        event = {"member": member, "sku": sku, "kind": self.luck.choice(KINDS)}
        if self.send("events/", event | {"key": (key := next(self.keys))}):
            self.ledger.events.append(key)


def differences(told, stored):
    """How many things were told but are not stored, and stored but never told."""
    told, stored = Counter(told), Counter(stored)
    return (told - stored).total(), (stored - told).total()
