"""Every page, endpoint, job and command as the shop grows: python -m benchmarks.everything."""

import argparse
import csv
import json
import os
import secrets
import shutil
import subprocess
import tempfile
import time
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.shops import SEED, Visitor, milliseconds
from tests.processes import ROOT, RealShop, eventually

VIEWS = [
    "/catalogue/?tag=3",
    "/catalogue/?q=gold+chevron",
    "/catalogue/?sort=title&category=1&page=2",
    "/members/?q=M0001",
    "/members/1/?q=gold",
]
BUSY = ["/catalogue/", "/catalogue/<int:pk>/", "/members/<int:pk>/", "/tag/", "/desk/"]
IMPORTED = ["taxonomy", "products", "members", "events", "votes", "comments", "outfits"]
REAL = {
    "mango": ["products:products.csv", "outfits:outfits.csv"],
    "shopify-jewelry": ["products:products_export.csv"],
    "comments": ["products:products.csv", "comments:comments.csv"],
}
SOME = 200  # Lists for all members or products are timed on this many.
TIMES = 12


def inside(shop, call):
    start = f"import sys; sys.path.append({str(ROOT)!r}); from benchmarks import inside"
    return json.loads(shop.python(f"{start}; inside.say(inside.{call})"))


def command(shop, *arguments, output=os.devnull):
    started = time.perf_counter()
    with Path(output).open("wb") as out:
        process = subprocess.Popen(
            [*shop.command, *map(str, arguments)],
            env=shop.environment,
            stdout=out,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        print(f"refused: stylespace {' '.join(map(str, arguments))}")
    return {"p50": 1000 * (time.perf_counter() - started), "mb": usage.ru_maxrss / 1024}


def timed(action, arguments):
    return dict(zip(("p50", "p95"), milliseconds(action, arguments).tolist(), strict=True))


def writes(admin, pages):
    attributes = {a["id"]: a for a in admin.json("/api/v1/tagging/taxonomy/")["attributes"]}
    products, members = (
        pages["/api/v1/products/<path:sku>/"],
        pages["/api/v1/members/<path:member>/"],
    )

    def vote(_):
        for item in admin.json("/api/v1/tagging/next/", {})["items"][:1]:
            answers = [
                {"attribute": pk, "values": [attributes[pk]["values"][0]["id"]]}
                for pk in item["questions"]
            ]
            entries = [{"product": item["id"], "answers": answers}]
            admin.json(
                "/api/v1/tagging/ballots/", {"key": secrets.token_hex(8), "entries": entries}
            )

    def wish(at):
        admin.request(
            "PUT", f"{members['paths'][at]}wishes/{products['paths'][at].split('/')[-2]}/"
        )

    def edit(at):
        admin.request("PATCH", products["paths"][at], json.dumps({"brand": secrets.token_hex(3)}))

    actions = {"claim and vote": vote, "wish for a piece": wish, "edit a product": edit}
    rows = {f"write: {name}": timed(action, range(TIMES)) for name, action in actions.items()}
    for name, write in (("a vote", vote), ("an edit", edit)):
        for pattern in BUSY[:3]:
            paths = (write(at) or path for at, path in enumerate(pages[pattern]["paths"]))
            rows[f"GET {pattern}, first after {name}"] = timed(partial(admin.request, "GET"), paths)
    return rows


def while_busy(admin, pages, working):
    """Of the page that is slowed the most: its median, its median at rest, and its address."""
    times = {pattern: [] for pattern in BUSY if pattern in pages}
    deadline = time.monotonic() + 30
    while working() and time.monotonic() < deadline:
        for pattern, own in times.items():
            path = pages[pattern]["paths"][len(own) % TIMES]
            own.append(milliseconds(lambda path: admin.request("GET", path), [path])[0])
        time.sleep(0.2)
    found = ((np.median(own), pages[p]["p50"], p) for p, own in times.items() if own)
    return max(found, key=lambda row: row[0] / row[1], default=None)


def renamed(export, file):
    """Its first 20,000 rows, as those of other members or products. False if it has none."""
    with export.open(newline="") as source, file.open("w", newline="") as target:
        header, *rows = islice(csv.reader(source), 20_001)
        csv.writer(target).writerows([header, *([f"new-{row[0]}", *row[1:]] for row in rows)])
    return bool(rows)


def jobs_and_commands(shop, scratch):
    rows = {f"job: {name}": row for name, row in inside(shop, "jobs()").items()}
    for kind, listed in inside(shop, "exports()").items():
        (scratch / "only.txt").write_text("\n".join(listed[:SOME]))
        only = ["--only", scratch / "only.txt"] if listed else []
        rows[f"command: export {kind}" + f", {SOME} of them" * bool(only)] = command(
            shop, "export", kind, *only, output=scratch / f"{kind}.csv"
        )
    rows["command: --help"] = command(shop, "--help")
    rows["command: evaluate"] = command(shop, "evaluate")
    rows["command: backup"] = command(shop, "backup", scratch / "shop.zip")
    rows["command: restore"] = command(
        RealShop(scratch / "restored"), "restore", scratch / "shop.zip"
    )
    empty = RealShop(scratch / "empty")
    for kind in IMPORTED:
        rows[f"command: import {kind}"] = command(empty, "import", kind, scratch / f"{kind}.csv")
    return rows


def measure(shop, scratch, only_pages):
    rows = {} if only_pages else jobs_and_commands(shop, scratch)
    pages = inside(shop, f"pages({TIMES}, {VIEWS})")
    shop.serve()
    admin = Visitor(shop, "timer")
    time.sleep(8)  # For the workers to start.
    for page in pages.values():
        admin.request("GET", page["paths"][0])
        page |= timed(lambda path: admin.request("GET", path), page["paths"])

    if only_pages:
        return {f"GET {pattern}": page for pattern, page in pages.items()}, {}

    def owed():
        return any(job["owed"] for job in admin.json("/api/v1/jobs/")["results"])

    for job in ("style-space", "text-space", "behaviour", "queue", "reports", "style-map"):
        admin.request("POST", f"/api/v1/jobs/{job}/run/")
    slower = {"a rebuild": while_busy(admin, pages, owed)}
    eventually(lambda: not owed(), 1800, 1)
    if "/api/v1/members/<path:member>/" in pages:
        rows |= writes(admin, pages)
    for kind in ("events", "products"):
        eventually(lambda: not owed(), 1800, 1)
        if renamed(scratch / f"{kind}.csv", scratch / "new.csv"):
            importing = shop.start("import", kind, scratch / "new.csv", "--skip-invalid")
            slower[f"an import of {kind}"] = while_busy(
                admin, pages, lambda importing=importing: importing.poll() is None
            )
            importing.wait()
    return rows | {f"GET {pattern}": page for pattern, page in pages.items()}, slower


def measured(name, fill, kept, only_pages):
    """A copy is measured, so that a kept shop stays as it was made."""
    made = RealShop(kept / name)
    if not (made.folder / "made").exists():
        fill(made)
        (made.folder / "made").touch()
    made.run("rebuild")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(made.folder, Path(folder, "shop"))
        with RealShop(Path(folder, "shop")) as shop:
            rows, slower = measure(shop, Path(folder), only_pages)
    for during, (busy, rest, page) in ((k, v) for k, v in slower.items() if v):
        print(f"{name}: during {during}, {page} is {busy / rest:.1f} times as slow ({busy:.0f} ms)")
    return rows


def report(title, rows, smaller=None, times=1):
    """Worst first: by growth where there is a smaller shop, scaled to ten times the size."""

    def growth(name):
        known = smaller and name in smaller
        return (rows[name]["p50"] / smaller[name]["p50"]) ** (1 / np.log10(times)) if known else 0

    def excess(name):
        if name.startswith(("job", "command")):
            return growth(name) / 15 * (rows[name]["p50"] > 500)
        return growth(name) / 2 * (rows[name]["p50"] >= 50)

    print(f"\n{title:66} {'p50 ms':>9} {'p95 ms':>8} queries  peak MB  growth")
    for name in sorted(rows, key=lambda name: (-excess(name), -rows[name]["p50"])):
        cells = (
            f"{rows[name][key]:8.0f}" if key in rows[name] else " " * 8
            for key in ("p50", "p95", "queries", "mb")
        )
        grown = f"{growth(name):6.1f}x" if growth(name) else ""
        print(f"{name[:66]:66} ", *cells, grown, "MISSED" * bool(excess(name) > 1), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[2_000, 20_000, 100_000])
    parser.add_argument("--real", type=Path, help="the folder of real data sets")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the shops for the next run")
    parser.add_argument("--models", action="store_true", help="with the pretrained models on")
    parser.add_argument("--pages", action="store_true", help="leave out the jobs and commands")
    options, before = parser.parse_args(), None
    for model in () if options.models else ("PHOTO", "DETECTOR", "SENTENCE"):
        os.environ[f"STYLESPACE_{model}_MODEL"] = "off"
    with tempfile.TemporaryDirectory() as folder:
        kept = options.keep or Path(folder)
        for size in options.sizes:
            demo = (
                "demo",
                "--no-serve",
                "--seed",
                SEED,
                "--products",
                size,
                "--members",
                size // 2,
            )
            rows = measured(str(size), lambda shop, demo=demo: shop.run(*demo), kept, options.pages)
            report(f"{size:,} products", rows, *((before[1], size / before[0]) if before else ()))
            before = size, rows
        for name, files in REAL.items() if options.real else ():

            def fill(shop, name=name, files=files):
                for kind, _, file in (entry.partition(":") for entry in files):
                    shop.run("import", kind, options.real / name / file)

            report(name, measured(name, fill, kept, options.pages))


if __name__ == "__main__":
    main()
