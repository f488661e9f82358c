"""Stylespace beside Label Studio: python -m benchmarks.label_studio PATH_TO/bin/label-studio."""

import csv
import io
import os
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit
from xml.sax.saxutils import quoteattr

import numpy as np
import psutil
import requests
from playwright.sync_api import sync_playwright

from benchmarks.shops import demo_shop, milliseconds
from tests.processes import (
    CHROMIUM_FLAGS,
    RealShop,
    eventually,
    find_program,
    free_port,
    listening,
    postgres_server,
)

PRODUCTS = int(os.environ.get("PRODUCTS", 5_000))
TIMES, IMPORTS, IDLE_SECONDS = 30, 3, 75
COLUMNS = ("sku", "title", "category", "description", "image")
EMAIL = "timer@example.com"
# From a click on the submit button to the first frame after the next product's photo is decoded.
SUBMIT = """async ([button, name, photo]) => {
  const shown = () => document.querySelector(name)?.textContent, before = shown(), started = performance.now();
  document.querySelector(button).click();
  while (!shown() || shown() === before || !document.querySelector(photo)?.complete) await new Promise(requestAnimationFrame);
  await document.querySelector(photo).decode();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""  # noqa: E501


class Client(requests.Session):
    def __init__(self, address, authorization):
        super().__init__()
        self.address, self.trust_env = address, False
        self.headers["Authorization"] = authorization

    def call(self, method, path, **options):
        response = self.request(method, self.address + path, **options)
        assert response.ok, (path, response.text[:500])
        return response.json() if response.content else None


def idle_megabytes(process):
    family = [own := psutil.Process(process.pid), *own.children(recursive=True)]
    return sum(member.memory_full_info().pss for member in family) / 2**20


def in_the_browser(page, choose, selectors):
    times = []
    for _ in range(TIMES):
        page.wait_for_selector(selectors[2])
        page.wait_for_timeout(1000)  # As a quick tagger might take.
        choose()
        times.append(page.evaluate(SUBMIT, selectors))
    return np.median(times)


@contextmanager
def photo_host(folder):
    class Quiet(SimpleHTTPRequestHandler):
        def end_headers(self):
            self.send_header("Access-Control-Allow-Origin", "*")
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def import_after(seconds, file):
    """From the upload to the last row, in a new shop that has been left alone for so long."""
    with tempfile.TemporaryDirectory() as folder, RealShop(folder) as empty:
        empty.serve()
        token = empty.run("token", "timer", "--role", "admin").stdout.strip()
        api = Client(f"{empty.address}/api/v1", f"Bearer {token}")
        api.call("POST", "/jobs/imports/run/")
        time.sleep(seconds)
        started = time.perf_counter()
        pk = api.call("POST", "/imports/", data={"kind": "products"}, files={"file": file})["id"]
        eventually(lambda: api.call("GET", f"/imports/{pk}/")["state"] == "checked", pause=0.02)
        api.call("POST", f"/imports/{pk}/confirm/", json={})
        eventually(lambda: api.call("GET", f"/imports/{pk}/")["state"] == "done", pause=0.02)
        return 1000 * (time.perf_counter() - started)


def stylespace(shop, file, page):
    figures = {
        "product import, ms": np.median([import_after(10, file) for _ in range(IMPORTS)]),
        "the same after a rest, ms": import_after(IDLE_SECONDS, file),
    }
    server, token = shop.serve(), shop.run("token", "timer", "--role", "admin").stdout.strip()
    api = Client(f"{shop.address}/api/v1", f"Bearer {token}")
    attributes = {a["id"]: a for a in api.call("GET", "/tagging/taxonomy/")["attributes"]}
    metals = next(a for a in attributes.values() if a["name"] == "Metal")["values"]

    def cycle(_):
        item = api.call("POST", "/tagging/next/", json={})["items"][0]
        answers = [
            {"attribute": pk, "values": [attributes[pk]["values"][0]["id"]]}
            for pk in item["questions"]
        ]
        entries = [{"product": item["id"], "answers": answers}]
        api.call(
            "POST", "/tagging/ballots/", json={"key": secrets.token_hex(8), "entries": entries}
        )

    def find(at):
        assert api.call("GET", f"/products/?tag={metals[at % 3]['id']}&page_size=30")["results"]

    time.sleep(10)
    figures["filter by a tag, ms"] = milliseconds(find, range(TIMES))[0]
    figures["submit to next, API, ms"] = milliseconds(cycle, range(TIMES))[0]
    page.goto(shop.sign_in_link("Demo tagger"))
    selectors = ["[data-does=submit]", "#sku", "#stage img"]
    figures["submit to next, browser, ms"] = in_the_browser(
        page, lambda: page.keyboard.type("1"), selectors
    )
    page.goto("about:blank")
    eventually(lambda: not any(job["owed"] for job in api.call("GET", "/jobs/")["results"]), 600, 2)
    time.sleep(IDLE_SECONDS)
    figures["idle memory, MB"] = idle_megabytes(server)
    shop.stop()
    return figures


def label_config(taxonomy):
    values, several = (
        defaultdict(list),
        {r["attribute"] for r in taxonomy if r["kind"] == "several"},
    )
    for row in (row for row in taxonomy if row["value"]):
        values[row["attribute"]].append(f"<Choice value={quoteattr(row['value'])}/>")
    questions = "".join(
        f'<Choices name={quoteattr(name)} toName="image" showInline="true" '
        f'choice="{"multiple" if name in several else "single"}">{"".join(own)}</Choices>'
        for name, own in values.items()
    )
    product = (
        '<View className="sku"><Header value="$sku"/></View><Image name="image" value="$image"/>'
    )
    return f'<View>{product}<Text name="text" value="$description"/>{questions}</View>'


def as_result(tags):
    return [
        {"from_name": name, "to_name": "image", "type": "choices", "value": {"choices": values}}
        for name, values in tags.items()
    ]


@contextmanager
def label_studio_server(program, folder, database):
    """On PostgreSQL, and with all that would reach another machine turned off."""
    port, token, database = free_port(), secrets.token_hex(20), urlsplit(database)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": folder,
        "DJANGO_DB": "postgresql",
        "POSTGRE_USER": database.username,
        "POSTGRE_NAME": database.path[1:],
        "POSTGRE_HOST": database.hostname,
        "POSTGRE_PORT": str(database.port),
        **dict.fromkeys(["COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"], "false"),
        **dict.fromkeys(["SENTRY_DSN", "FRONTEND_SENTRY_DSN"], ""),
    }
    options = f"--username {EMAIL} --password {token} --user-token {token} --port {port}"
    options += " --internal-host 127.0.0.1 --no-browser --enable-legacy-api-token --log-level ERROR"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": folder}
    with subprocess.Popen(
        [program, "start", *options.split()], env=environment, **quiet
    ) as process:
        try:
            eventually(lambda: listening(port), 600)
            yield process, Client(f"http://127.0.0.1:{port}", f"Token {token}"), token
        finally:
            process.kill()


def label_studio(server, shop, products, file, page):
    process, api, password = server
    config, tags = label_config(shop.export("taxonomy")), defaultdict(lambda: defaultdict(list))
    for row in shop.export("tags"):
        tags[row["sku"]][row["attribute"]].append(row["value"])
    *empty, pk = (
        api.call("POST", "/api/projects/", json={"title": f"Shop {n}", "label_config": config})[
            "id"
        ]
        for n in range(IMPORTS + 1)
    )

    def load(project):
        api.call("POST", f"/api/projects/{project}/import", files={"file": file})

    loading = milliseconds(load, empty)[0]  # Its one process never rests.
    figures = {"product import, ms": loading, "the same after a rest, ms": loading}
    waiting = {row["sku"] for row in products[::10]}  # It hands out only what has no answer at all.
    tasks = [
        {"data": row}
        | (
            {}
            if row["sku"] in waiting
            else {"annotations": [{"result": as_result(tags[row["sku"]])}]}
        )
        for row in products
    ]
    api.call("POST", f"/api/projects/{pk}/import", json=tasks)
    answer = as_result(tags[products[1]["sku"]])

    def cycle(_):
        task = api.call("GET", f"/api/projects/{pk}/next/")
        api.call("POST", f"/api/tasks/{task['id']}/annotations/", json={"result": answer})

    def find(at):
        metal = ("Gold", "Silver", "Rose gold")[at % 3]
        condition = f'"filter": "filter:tasks:annotations_results", "operator": "contains", "value": "{metal}"'  # noqa: E501
        query = (
            f'{{"filters": {{"conjunction": "and", "items": [{{{condition}, "type": "String"}}]}}}}'
        )
        found = api.call(
            "GET", "/api/tasks/", params={"project": pk, "page_size": 30, "query": query}
        )
        assert 0 < found["total"] < len(products)

    time.sleep(10)
    figures["filter by a tag, ms"] = milliseconds(find, range(TIMES))[0]
    figures["submit to next, API, ms"] = milliseconds(cycle, range(TIMES))[0]
    page.goto(f"{api.address}/user/login/")
    page.fill("[name=email]", EMAIL)
    page.fill("[name=password]", password)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "login" not in url)
    page.goto(f"{api.address}/projects/{pk}/data?labeling=1")
    selectors = ["button[name=submit]", ".sku", "[class*=lsf-main-view] img"]
    figures["submit to next, browser, ms"] = in_the_browser(
        page, lambda: page.keyboard.type("1"), selectors
    )
    page.goto("about:blank")
    time.sleep(IDLE_SECONDS)
    return figures | {"idle memory, MB": idle_megabytes(process)}


def main(program):
    for model in ("PHOTO", "DETECTOR", "SENTENCE"):
        os.environ[f"STYLESPACE_{model}_MODEL"] = "off"
    with ExitStack() as stack:
        shop = stack.enter_context(demo_shop(PRODUCTS, members=0))
        host = stack.enter_context(photo_host(shop.folder / "data/files/photos"))
        covers = "from catalog.models import Product as P; print(*map(' '.join, P.objects.values_list('sku', 'cover')))"  # noqa: E501
        words = shop.python(covers).split()
        photos = {
            sku: f"{host}/{d[:2]}/{d}.jpg" for sku, d in zip(words[::2], words[1::2], strict=True)
        }
        by_sku = {
            row["sku"]: row | {"image": photos[row["sku"]]}
            for row in reversed(shop.export("products"))
        }
        products = [{column: row[column] for column in COLUMNS} for row in by_sku.values()]
        writer = csv.DictWriter(text := io.StringIO(), COLUMNS)
        writer.writeheader()
        writer.writerows(products)
        file = ("products.csv", text.getvalue())
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=find_program("chromium"),
            args=[*CHROMIUM_FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        home, cluster = (stack.enter_context(tempfile.TemporaryDirectory()) for _ in range(2))
        database = stack.enter_context(postgres_server(cluster))()
        with label_studio_server(program, home, database) as server:
            theirs = label_studio(server, shop, products, file, browser.new_page())
        ours = stylespace(shop, file, browser.new_page())
    print(f"{f'{PRODUCTS:,} products, medians':30} Stylespace  Label Studio")
    for name, own in ours.items():
        print(f"{name:30} {own:10.1f} {theirs[name]:13.1f} {theirs[name] / own:7.1f}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
