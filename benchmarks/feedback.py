"""Recall@40 on real histories, through the commands: python -m benchmarks.feedback FOLDER.

FOLDER holds a folder for each shop, with products.csv, history.csv, future.csv and peers.csv.
"""

import csv
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from tests.processes import RealShop

POSITIVE = {"wishlisted", "liked", "loved", "purchased"}


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def by_member(rows, kinds=None):
    found = defaultdict(set)
    for row in rows:
        if kinds is None or row["kind"] in kinds:
            found[row["member"]].add(row["sku"])
    return found


def measure(folder):
    """Each scored member's recall as a multiple of the best peer's mean."""
    history = read(folder / "history.csv")
    met, liked = by_member(history), by_member(history, POSITIVE)
    later = by_member(read(folder / "future.csv"), POSITIVE)
    targets = {
        m: skus - met[m] for m, skus in sorted(later.items()) if m in liked and skus - met[m]
    }
    with tempfile.TemporaryDirectory() as scratch:
        shop, started = RealShop(scratch), time.perf_counter()
        shop.run("import", "products", folder / "products.csv")
        shop.run("import", "events", folder / "history.csv")
        shop.run("rebuild")
        seconds = time.perf_counter() - started
        Path(scratch, "only.txt").write_text("\n".join(targets))
        listed = by_member(shop.export("recommendations", "--only", "only.txt"))
    recalls = np.array([len(listed[member] & skus) / len(skus) for member, skus in targets.items()])
    peer = max(read(folder / "peers.csv"), key=lambda row: float(row["recall_at_40"]))
    means = np.random.default_rng(0).choice(recalls, (2_000, len(recalls))).mean(axis=1)
    coverage = len(set().union(*listed.values())) / len(read(folder / "products.csv"))
    disliked = by_member(history, {"disliked"})
    again = sum(len(listed[member] & disliked[member]) for member in targets)
    ratio = recalls.mean() / float(peer["recall_at_40"])
    low, high = np.quantile(means, [0.025, 0.975])
    print(
        f"{folder.name}: {recalls.mean():.4f} ({low:.4f} to {high:.4f}), {len(recalls)} members, "
        f"{ratio:.2f}x {peer['method']} ({peer['recall_at_40']}); coverage {coverage:.0%}; "
        f"{again} disliked before; import and rebuild {seconds:.0f} s"
    )
    return ratio, means / float(peer["recall_at_40"])


if __name__ == "__main__":
    ratios, resampled = zip(
        *map(measure, sorted(Path(sys.argv[1]).resolve().iterdir())), strict=True
    )
    low, high = np.quantile(np.exp(np.log(resampled).mean(axis=0)), [0.025, 0.975])
    print(f"geometric mean: {np.exp(np.log(ratios).mean()):.2f}x ({low:.2f} to {high:.2f})")
