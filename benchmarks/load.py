"""A shop under load, with a worker killed every minute: python -m benchmarks.load --help."""

import argparse
import json
import os
import signal
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.crowd import Ledger, Storefront, Stylist, Tagger, differences
from benchmarks.shops import SEED
from tests import processes

CLIENTS = {Tagger: (30, 10), Stylist: (10, 30), Storefront: (4, 2)}  # How many; seconds a round.
WATCHED = ("style-space", "consensus", "behaviour")
JOBS = "SELECT name, wanted, built FROM core_job"
QUEUES = ("quick", "slow", "long")
MODELS_OFF = {f"STYLESPACE_{name}_MODEL": "off" for name in ("PHOTO", "DETECTOR", "SENTENCE")}
SET_UP = """
import json
from catalog.models import Product
from recommender.boxes import boxes
from recommender.models import Box, Member
from stylespace.core import tokens
from stylespace.core.jobs.registry import KINDS
Member.objects.update(last_box_day=0)  # Everyone is due a box.
for box in Box.objects.filter(state="draft"):
    boxes.cancel(box, None)
print(json.dumps([
    {{name: tokens.issue(name, name.split()[0]) for name in {names}}},
    list(Member.objects.values_list("code", flat=True)),
    list(Product.objects.values_list("sku", flat=True)),
    {{name: kind.queue for name, kind in KINDS.items()}},
]))
"""


def open_shop(stack, workers, products):
    enter = stack.enter_context
    shop = processes.RealShop(enter(tempfile.TemporaryDirectory()), **MODELS_OFF)
    if workers:
        database = enter(processes.postgres_server(enter(tempfile.TemporaryDirectory()), True))()
        redis = enter(processes.redis_server(processes.free_port()))
        shop.environment |= {"DATABASE_URL": database, "REDIS_URL": redis}
    size = ("--products", products, "--members", products // 2)
    enter(shop).run("demo", "--no-serve", "--seed", SEED, *size)
    shop.log = shop.keep_log()
    for _ in range(workers):
        shop.start("worker")
    shop.serve()
    return shop


def make_clients(shop, ledger, pace):
    kinds = {f"{k.__name__.lower()} {n}": k for k in CLIENTS for n in range(CLIENTS[k][0])}
    tokens, Storefront.members, Storefront.skus, shop.queues = json.loads(
        shop.python(SET_UP.format(names=list(kinds)))
    )
    return [k(shop, name, tokens[name], ledger, CLIENTS[k][1] / pace) for name, k in kinds.items()]


def watch(shop, database, seconds, over):
    """Kills a worker in the middle of each minute, a busy one if there is one.

    Returns how many it killed, and how long each watched job took to cover the writes that it saw.
    """
    started, kills, lags = time.monotonic(), 0, {name: [] for name in WATCHED}
    waiting = {name: {} for name in WATCHED}  # When each count was first seen.
    while (now := time.monotonic() - started) < seconds or any(waiting.values()):
        for name, wanted, built in database.execute(JOBS).fetchall():
            if name in waiting:
                if now < seconds and wanted > built:
                    waiting[name].setdefault(wanted, now)
                lags[name] += [now - waiting[name].pop(n) for n in [*waiting[name]] if n <= built]
        if 60 * kills + 30 < now < seconds and kill_one(shop, QUEUES[kills % 3], now % 60 > 45):
            kills += 1
        if now >= seconds:
            over.set()
        assert now < seconds + 600, f"Owed work never finished: {waiting}"
        time.sleep(0.25)
    return kills, lags


def kill_one(shop, queue, even_if_idle):
    pids = [pid for pid, own in shop.workers().items() if own == queue]
    leases = shop.rows("SELECT name FROM core_job WHERE lease != ''")
    if not pids or not (even_if_idle or {shop.queues.get(name) for (name,) in leases} & {queue}):
        return False
    os.kill(max(pids, key=is_running), signal.SIGKILL)
    return True


def is_running(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "R"


def stock(shop):
    rows = shop.rows("SELECT id, stock, out FROM catalog_variant")
    return {pk: (owned, out) for pk, owned, out in rows}


def units_out(stock):
    return [pk for pk, (_, out) in stock.items() for _ in range(out)]


def audit(shop, ledger, was, last_box):
    """For each kind of thing: what clients were told, and what the database holds."""
    votes = """SELECT username, product_id, attribute_id FROM tagging_vote
        JOIN core_user ON core_user.id = tagger_id WHERE username LIKE 'tagger %'"""
    boxes = f"""SELECT id, state, (SELECT count(*) FROM recommender_boxitem WHERE box_id = b.id)
        FROM recommender_box b WHERE id > {last_box}"""
    events = shop.rows("SELECT key FROM recommender_event WHERE key LIKE 'storefront %'")
    variants = dict(shop.rows("SELECT id, variant_id FROM recommender_boxitem"))
    after = stock(shop)
    bought = [variants[item] for item in ledger.bought if was[variants[item]][0] is not None]
    left = Counter({pk: (was[pk][0] or 0) - (after[pk][0] or 0) for pk in was})
    out = [variants[item] for item in ledger.out] + units_out(was)
    return {
        "votes": (ledger.votes, shop.rows(votes)),
        "events": (ledger.events, [key for (key,) in events]),
        "boxes": (ledger.boxes, shop.rows(boxes)),
        "units sold": (bought, [pk for pk, units in left.items() for _ in range(abs(units))]),
        "units out": (out, units_out(after)),
    }


def report(ledger, seconds, lags):
    print(f"{'client':12} {'requests/s':>10} {'p50 ms':>8} {'p95 ms':>8} {'most ms':>8}")
    everyone = [taken for own in ledger.seconds.values() for taken in own]
    for kind, taken in [*sorted(ledger.seconds.items()), ("All", everyone)]:
        figures = (f"{1000 * x:8.0f}" for x in np.percentile(taken, [50, 95, 100]))
        print(f"{kind:12} {len(taken) / seconds:10.1f}", *figures)
    print(f"\n{'lag of':23} {'p50 s':>8} {'p95 s':>8} {'most s':>8}")
    for name, own in lags.items():
        print(f"{name:23}", *(f"{x:8.1f}" for x in np.percentile(own or [np.nan], [50, 95, 100])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--workers", type=int, default=0, help="on PostgreSQL; 0 is embedded")
    parser.add_argument("--pace", type=float, default=1, help="how much faster the clients work")
    parser.add_argument("--products", type=int, default=2_000)
    options = parser.parse_args()
    ledger, seconds = Ledger(), 60 * options.minutes
    with ExitStack() as stack:
        shop = open_shop(stack, options.workers, options.products)
        clients = make_clients(shop, ledger, options.pace)
        ((last_box,),) = shop.rows("SELECT coalesce(max(id), 0) FROM recommender_box")
        was = stock(shop)
        with ThreadPoolExecutor(len(clients)) as pool:
            working = [pool.submit(client.work) for client in clients]
            try:
                kills, lags = watch(shop, stack.enter_context(shop.connect()), seconds, ledger.over)
            finally:
                ledger.over.set()
        for client in working:
            client.result()
        found = audit(shop, ledger, was, last_box)
        failed = shop.rows("SELECT name, error FROM core_job WHERE error != ''")
    report(ledger, seconds, lags)
    faults = [*ledger.errors, *failed, *(line for line in shop.log if " ERROR " in line)]
    print(f"\n{kills} workers killed, {len(faults)} errors, {len(ledger.refusals)} refusals.")
    for example in (*faults[:10], *ledger.refusals[:3]):
        print("  ", example)
    wrong = {name: differences(*pair) for name, pair in found.items()}
    for name, (lost, extra) in wrong.items():
        print(f"{name}: {len(found[name][0]):,} expected, {lost} missing, {extra} too many")
    sys.exit("FAILED" if faults or any(map(any, wrong.values())) else 0)


if __name__ == "__main__":
    main()
