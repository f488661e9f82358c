"""The audit page and API as the log grows, in medians of 15: python -m benchmarks.audit."""

import random
import statistics
import tempfile
import timeit
from functools import partial

from tests.processes import ROOT, RealShop

QUERIES = ("", "?kind=boxes", "?kind=tokens", "?person=2&kind=boxes", "?before=500")


def measure():
    """Runs inside the shop."""
    from django.db import transaction
    from django.test import Client
    from django.utils import timezone

    from stylespace.core import bulk, people
    from stylespace.core.models import Entry

    staff = [people.invite(f"Person {n}", ["admin"]) for n in range(30)]
    client, dice, now = Client(HTTP_HOST="localhost"), random.Random(1), timezone.now()
    client.force_login(staff[0], "django.contrib.auth.backends.ModelBackend")
    fields = ["user", "kind", "at", "via", "action", "about", "name", "changes"]
    for size in (100_000, 1_000_000):
        rows = (
            (dice.choice(staff).pk, dice.choice(["boxes", "products"]), now, "page", *"abcd")
            for _ in range(size - Entry.objects.count())
        )
        with transaction.atomic():
            bulk.insert(Entry, fields, rows)
        for path in (start + q for start in ("/people/audit/", "/api/v1/audit/") for q in QUERIES):
            assert client.get(path).status_code == 200
            seconds = timeit.repeat(partial(client.get, path), number=1, repeat=15)
            print(f"{size:>10,} {path:40}{1000 * statistics.median(seconds):6.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, RealShop(folder, PYTHONPATH=str(ROOT)) as shop:
        shop.run("rebuild")
        print(shop.python("from benchmarks.audit import measure; measure()"))
