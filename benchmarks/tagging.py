"""The tagging floor in Chromium, and how soon a tag counts: python -m benchmarks.tagging."""

import secrets
import sys
import time

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.shops import Visitor, demo_shop, milliseconds
from tests.processes import CHROMIUM_FLAGS, eventually, find_program

# From the key press to the first frame after the next product's photo is decoded.
SUBMIT = """async () => {
  const started = performance.now(), floor = document.getElementById("floor"), before = floor.dataset.product;
  document.getElementById("typed").dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", ctrlKey: true}));
  while (floor.hidden || floor.dataset.product === before) await new Promise(requestAnimationFrame);
  await document.querySelector("#stage img").decode();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""  # noqa: E501
SCRIPTS = """performance.getEntriesByType("resource")
  .filter((entry) => entry.name.endsWith(".js")).map((entry) => entry.decodedBodySize)"""
RUNS = "from stylespace.core.models import Job; j = Job.objects.get(name='style-space'); "


def in_the_browser(shop):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_program("chromium"), args=CHROMIUM_FLAGS
        )
        page = browser.new_page()
        page.goto(shop.sign_in_link("Demo tagger"))
        page.wait_for_selector("#stage img")
        times = []
        for _ in range(100):
            page.keyboard.type("1" * 3, delay=60)
            times.append(page.evaluate(SUBMIT))
        print(
            "submit to next photo, p50 and p95: {:.0f} and {:.0f} ms".format(
                *np.percentile(times, [50, 95])
            )
        )
        print(f"script on the page: {sum(page.evaluate(SCRIPTS)) / 1000:.0f} KB")


def through_the_api(shop):
    admin = Visitor(shop, "Demo admin")
    admin.request("GET", "/tag/")
    attributes = {a["id"]: a for a in admin.json("/api/v1/tagging/taxonomy/")["attributes"]}

    def vote(product, answers):
        entry = {
            "product": product,
            "answers": [{"attribute": a, "values": [v]} for a, v in answers],
        }
        admin.json("/api/v1/tagging/ballots/", {"key": secrets.token_hex(8), "entries": [entry]})

    def cycle(_):
        [item] = admin.json("/api/v1/tagging/next/", {})["items"][:1]
        vote(item["id"], [(pk, attributes[pk]["values"][0]["id"]) for pk in item["questions"]])

    def overrule(product, number):
        metal = next(a for a in attributes.values() if a["name"] == "Metal")
        body = f"answer={metal['values'][number]['id']}&at=0&seen={seen.get(product, 0)}"
        admin.request(
            "POST", f"/review/{product}/{metal['id']}/", body, "application/x-www-form-urlencoded"
        )

    def settled():
        eventually(lambda: shop.python(RUNS + "print(j.owed)") == "False")
        return int(shop.python(RUNS + "print(j.runs)"))

    seen = {}
    print(
        "API, next and submit, p50 and p95: {:.0f} and {:.0f} ms".format(
            *milliseconds(cycle, range(100))
        )
    )
    before, started = settled(), time.perf_counter()
    for product in range(1000, 1200):
        overrule(product, 5)
    took = time.perf_counter() - started
    print(f"200 edits in {took:.1f} s: {settled() - before} rebuild(s)")

    def ranking():  # Without the reasons, which name her tags live and so change at once.
        found = admin.json("/api/v1/members/M00001/recommendations/")
        return [(row["sku"], row["score"]) for row in found]

    owed = "from stylespace.core.jobs.running import owed; print(owed().count())"
    eventually(lambda: shop.python(owed) == "0", 600)  # Or another job might change her list.
    listed = ranking()
    sku = listed[0][0]
    pk = shop.python(
        f"from catalog.models import Product as P; print(P.objects.get(sku={sku!r}).pk)"
    )
    started = time.perf_counter()
    overrule(int(pk), 6)
    eventually(lambda: ranking() != listed, pause=0.05)
    print(f"a tag edit reached the candidates in {time.perf_counter() - started:.1f} s")


def at_a_million_votes():
    with demo_shop(75_000, members=0) as shop:
        count = shop.python("from tagging.models import Vote; print(Vote.objects.count())")
        shop.serve()
        admin = Visitor(shop, "Demo admin")
        for page in (
            "/agreement/",
            "/agreement/5/",
            "/agreement/taggers/",
            "/review/",
            "/campaigns/",
        ):
            _, slow = milliseconds(lambda path: admin.request("GET", path), [page] * 10)
            print(f"{page} at {int(count):,} votes, p95: {slow:.0f} ms")


if __name__ == "__main__":
    if "--million" in sys.argv:
        at_a_million_votes()
    else:
        with demo_shop(5_000) as demo:
            demo.serve()
            through_the_api(demo)
            in_the_browser(demo)
