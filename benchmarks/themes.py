"""Themes, on real comments or on the demo.

python -m benchmarks.themes FOLDER [KEPT]  FOLDER has products.csv and comments.csv. A shop that is
                                           made in KEPT stays, so that it is embedded only once.
python -m benchmarks.themes                What theme shares add to the blend, in the demo.
"""

import csv
import resource
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from benchmarks.feedback import read
from benchmarks.shops import Visitor, demo_shop, milliseconds
from tests.processes import RealShop

MODEL = "Xenova/all-MiniLM-L6-v2"
FORGET = """
from recommender.comments import jobs, models
from recommender.models import Stage
from stylespace.core.jobs.asking import want
for model in (models.Sentence, models.Reading, models.Theme):
    model.objects.all().delete()
Stage.objects.filter(name__in=jobs.NAMES).delete()
want(jobs.READING)
"""
FIGURES = """
from recommender.comments import reports
theme = reports.listed()[0]
print(reports.summary("feedback")["sentences"], theme.pk, theme.products[0][0])
"""
GAIN = """
from dataclasses import replace
import numpy as np
from recommender.engine.ranking import evaluation as e
from recommender.engine.ranking.mentions import Mentions
from recommender.members.events import as_arrays
from recommender.models import Event
from recommender.space import snapshot
past, future = e.numbered(as_arrays(Event.objects.all())).split(e.SPLIT)
wanted, shop = e.outcomes(past, future), snapshot.current().catalogue
members = np.array(list(wanted))
members = members[e.liked_before(past, members) > 0]
rankers = (e.ranker_at(own, past) for own in (replace(shop, mentions=Mentions()), shop))
lists = (ranker.recommend(past, members, "blend", e.TOP).rows for ranker in rankers)
before, after = (e.accuracy(rows, [wanted[m] for m in members])[0] for rows in lists)
print(f"Recall@40: {before.mean():.4f} without, {after.mean():.4f} with")
print("Gain:", e.interval(after - before))
"""


def measure(shop):
    """From the comments to the file, with the vectors already at hand."""
    shop.python(FORGET)
    started, themes = time.perf_counter(), shop.export("themes")
    seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    total, theme, product = map(int, shop.python(FIGURES).split())
    sizes = [int(row["sentences"]) for row in themes]
    print(
        f"{total:,} sentences: {len(themes)} themes hold {sum(sizes) / total:.1%}, the largest "
        f"{max(sizes) / total:.1%}; {seconds:.0f} s; no process over {used.ru_maxrss >> 10} MB"
    )
    name = f"Buyer {time.time()}"
    shop.python(f"from stylespace.core import people; people.invite({name!r}, ['admin'])")
    shop.serve()
    buyer = Visitor(shop, name)
    for path in ("/insights/", f"/insights/themes/{theme}/", f"/catalogue/{product}/"):
        print(f"  {path}: {milliseconds(lambda p: buyer.request('GET', p), [path] * 15)[0]:.0f} ms")
    shop.stop()
    return themes


def real(folder, kept=None):
    place = nullcontext(kept) if kept else tempfile.TemporaryDirectory()
    with place as scratch, RealShop(scratch, STYLESPACE_SENTENCE_MODEL=MODEL) as shop:
        for kind in ("products", "comments"):
            shop.run("import", kind, folder / f"{kind}.csv")
        shop.run("rebuild")
        for row in measure(shop)[:20]:
            print(f"  {row['comments']:>6} {row['sentences']:>6}  {row['theme']}")
        rows = read(folder / "comments.csv")
        with Path(scratch, "more.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, [*dict.fromkeys([*rows[0], "at"])])
            writer.writeheader()
            writer.writerows(row | {"at": f"2020-0{n}-01"} for n in range(1, 10) for row in rows)
        shop.run("import", "comments", "more.csv")
        measure(shop)


def demo():
    with demo_shop(600, 2_000) as shop:
        for row in shop.export("themes"):
            print(f"{row['kind']:9} {row['comments']:>5} {row['trend']:8} {row['theme']}")
        print(shop.python(GAIN))


if __name__ == "__main__":
    real(*(Path(given).resolve() for given in sys.argv[1:])) if sys.argv[1:] else demo()
