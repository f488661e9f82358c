"""Scores `export complements` on outfits that the shop was never given.

    python -m benchmarks.complements FOLDER [--validate] [--without LOSS] [--shop DATA]

FOLDER holds products.csv and outfits.csv, whose outfits are numbered. Titles are blanked. Outfits
whose number is divisible by 5 are the test. `--validate` leaves them out altogether, and scores
every seventh of the others instead. `--shop` keeps the data folder, so photos are encoded once.
"""

import argparse
import csv
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from itertools import permutations
from pathlib import Path

import numpy as np

from tests.processes import RealShop

LEARN = """
from recommender.engine.complements import network
from stylespace.core.jobs.running import finish_owed
vars(network).update({changes})
finish_owed()
"""
LONGEST = 1_000  # What `--top` allows. A partner past it gets the middle of the remaining places.


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def split(folder, validate):
    outfits = defaultdict(set)
    for row in read(folder / "outfits.csv"):
        outfits[int(row["outfit"])].add(row["sku"])
    numbers = sorted(number for number in outfits if number % 5)
    held = set(numbers[::7]) if validate else outfits.keys() - set(numbers)
    return {n: outfits[n] for n in numbers if n not in held}, [outfits[n] for n in sorted(held)]


def ranks(shop, scratch, pairs, top):
    """Each pair's rank in the export, if it is there."""
    only = scratch / "only.txt"
    only.write_text("\n".join(sorted({anchor for anchor, _ in pairs})))
    rows = csv.reader(shop.start("export", "complements", "--only", only, "--top", top).stdout)
    return {(row[0], row[1]): int(row[3]) for row in rows if (row[0], row[1]) in pairs}


def main(folder, validate, without, data, anchors, scratch):
    products = read(folder / "products.csv")
    category = {row["sku"]: row["category"] for row in products}
    sizes, (training, held) = Counter(category.values()), split(folder, validate)
    known = {pair for own in training.values() for pair in permutations(own, 2)}
    uses = Counter(sku for own in training.values() for sku in own)
    pairs = {(a, b) for own in held for a, b in permutations(own, 2) if category[a] != category[b]}
    pairs -= known

    shutil.copytree(folder / "photos", scratch / "photos")
    blanked = [(row | {"title": ""}).values() for row in products]
    rows = [(number, sku) for number, own in training.items() for sku in own]
    with RealShop(data or scratch) as shop:
        shop.run("import", "products", write(scratch / "products.csv", products[0], blanked))
        shop.run("rebuild")
        # A folder that is kept has an earlier run's outfits, and what was learned from them.
        shop.python("Outfit.objects.all().delete(); Stage.objects.filter(name='looks').delete()")
        shop.run("import", "outfits", write(scratch / "outfits.csv", ["outfit", "sku"], rows))
        started = time.perf_counter()
        shop.python(LEARN.format(changes=dict.fromkeys(map(str.upper, without), 0)))
        print(f"Learned from {len(training):,} outfits in {time.perf_counter() - started:.0f} s.")
        tens = ranks(shop, scratch, pairs, 10)
        print(f"In the top 10: {len(tens) / len(pairs):.1%} of {len(pairs):,} pairs")
        everyone = sorted({anchor for anchor, _ in pairs})
        chosen = set(np.random.default_rng(0).permutation(everyone)[:anchors].tolist())
        sample = {pair for pair in pairs if pair[0] in chosen and sizes[category[pair[1]]] > 1}
        found = ranks(shop, scratch, sample, LONGEST)

    def above(pair):
        size = sizes[category[pair[1]]]
        unlisted = (LONGEST + 1 + size) / 2 if size > LONGEST else size
        return (size - found.get(pair, unlisted)) / (size - 1)

    new = {pair for pair in sample if not uses[pair[1]]}
    for name, own in (("Above a random product", sample), ("…if in no training outfit", new)):
        print(f"{name}: {np.mean([above(pair) for pair in own]):.1%} of {len(own):,} pairs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--validate", action="store_true")
    losses = ["softmax", "triplet", "category"]
    parser.add_argument("--without", action="append", default=[], choices=losses)
    parser.add_argument("--shop", type=Path, dest="data")
    parser.add_argument("--anchors", type=int, default=600, help="whose whole lists are read")
    with tempfile.TemporaryDirectory() as scratch:
        main(**vars(parser.parse_args()), scratch=Path(scratch))
