"""The parts of `everything` that run inside a shop's own process."""

import json
import re
import tracemalloc
from pathlib import Path

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from catalog.models import Product
from recommender.models import Member, Stage
from stylespace.core import people
from stylespace.core.jobs import running
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import KINDS, QUEUES, preload
from stylespace.core.tables.kinds import EXPORTS
from tagging.models import Fit, Guesses
from tests.addresses import filled, patterns


def say(result):
    print(json.dumps(result))


def jobs():
    """Each from nothing, in order. Drafting would change the shop, and has its own benchmark."""
    Stage.objects.all().delete()
    Guesses.objects.all().delete()
    Fit.objects.update(built=-1)
    for queue in QUEUES:
        preload(queue)
    rows = {}
    for name in [name for name in KINDS if name != "drafting"]:
        Path("/proc/self/clear_refs").write_text("5")  # Starts the peak afresh.
        want(name)
        job = running.run(name)
        peak = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]
        rows[name] = {"p50": 1000 * (job.seconds or 0), "mb": int(peak) / 1024}
    running.finish_owed()
    return rows


def exports():
    """For each kind, what to keep it to, if it makes a list for every member or product."""
    names = {
        "member": Member.objects.order_by("pk").values_list("code", flat=True),
        "sku": Product.objects.order_by("pk").values_list("sku", flat=True),
    }
    return {
        name: list(names[kind.listed][:1000]) if kind.top else [] for name, kind in EXPORTS.items()
    }


def pages(count, views):
    """Each address that answers a GET, with the queries and memory of a request once it is warm."""
    client, found = Client(SERVER_NAME="127.0.0.1"), {}
    client.force_login(
        people.invite("timer", ["admin"]), "django.contrib.auth.backends.ModelBackend"
    )
    for pattern in [*patterns(), *views]:
        paths = filled(pattern, count)
        paths = [path for path in paths if client.get(path).status_code == 200]
        if paths:
            tracemalloc.start()
            with CaptureQueriesContext(connection) as queries:
                client.get(paths[0])
            peak = tracemalloc.get_traced_memory()[1] / 2**20
            tracemalloc.stop()
            found[pattern] = {"paths": (paths * count)[:count], "queries": len(queries), "mb": peak}
    return found
