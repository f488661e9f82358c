"""How often a piece in a collage is detected, and is among its own five nearest products.

    STYLESPACE_DATA=FOLDER python -m benchmarks.boards [--tuning] [CATEGORY ...]

The folder holds a shop whose photos are encoded. Nothing is written to it.
"""

import argparse
import os
import time
from collections import defaultdict

import django
import numpy as np

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stylespace.settings")
django.setup()

from benchmarks import collages  # noqa: E402
from benchmarks.shops import SEED  # noqa: E402
from catalog.models import Product  # noqa: E402
from catalog.vision import spotting  # noqa: E402
from recommender.boards import reading  # noqa: E402
from stylespace.core import images, limits  # noqa: E402

DETECTED = 0.5  # Intersection over union.


def outcomes(image, products, truth, matcher):
    """For each piece: detected, in the top 5 as well, and in the top 5 of its true box."""
    boxes = reading.find(image, matcher)[: limits.BOARD_PIECES]
    nearest = matcher.nearest(list(reading.describe(image, [*truth, *boxes])))
    top = [[product for product, _ in near[:5]] for near in nearest]
    overlaps, rows = spotting.overlaps(truth, boxes), []
    for at, (product, own) in enumerate(zip(products, overlaps, strict=True)):
        seen = own.max(initial=0) >= DETECTED
        rows.append((seen, seen and product in top[len(truth) + own.argmax()], product in top[at]))
    return rows, (overlaps.max(axis=0) < DETECTED).sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("categories", nargs="*", help="of the pieces; all are matched against")
    parser.add_argument("--collages", type=int, default=64)
    parser.add_argument("--tuning", action="store_true", help="products and a seed never scored")
    asked, matcher = parser.parse_args(), reading.current_matcher()
    pictured = Product.objects.exclude(cover="").filter(status=Product.Status.ACTIVE)
    if asked.categories:
        pictured = pictured.filter(category__name__in=asked.categories)
    covers = dict(pictured.values_list("pk", "cover"))
    pool = sorted(pk for pk in covers if pk % 2 != asked.tuning)
    made = collages.series(
        pool,
        lambda pk: images.open_stored(covers[pk]).convert("RGB"),
        asked.collages,
        1 if asked.tuning else SEED,
    )
    results, strays, seconds = defaultdict(list), [], []
    for products, cut_out, background, image, truth in made:
        started = time.perf_counter()
        rows, stray = outcomes(image, products, truth, matcher)
        seconds.append(time.perf_counter() - started)
        strays.append(stray)
        for group in ("all", "cut out" if cut_out else "whole photos", f"on {background}"):
            results[group] += rows
    print("| collages | pieces | detected | and in its top 5 | top 5 if drawn by hand |")
    for group, rows in sorted(results.items()):
        print(f"| {group} | {len(rows)} |", *(f"{share:.1%} |" for share in np.mean(rows, axis=0)))
    print(f"{np.mean(strays):.2f} stray boxes and {np.median(seconds):.1f} s a collage.")


if __name__ == "__main__":
    main()
