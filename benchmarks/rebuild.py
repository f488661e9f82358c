"""The rebuild beside the textbook pipeline: python -m benchmarks.rebuild [PRODUCTS]."""

import json
import resource
import sys
import time

import numpy as np
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.shops import demo_shop
from tests.processes import ROOT


def ours():
    from recommender.engine.neighbours import nearest
    from recommender.space import placing, stages

    started = time.perf_counter()
    placing.by_tags()
    rebuilt = time.perf_counter()
    vectors = stages.load("style-space", stages.newest()["style-space"])["vectors"]
    vectors = vectors[vectors.any(axis=1)]
    _, similarities = nearest(vectors, vectors, 11)
    report(started, similarities, rebuild=rebuilt - started, components=vectors.shape[1])


def textbook(components):
    from catalog.models import Product, Tag
    from catalog.taxonomy import index

    started, taxonomy = time.perf_counter(), index.current()
    categories = Product.objects.order_by("pk").values_list("pk", "category")
    documents = {pk: [f"c{category}"] * bool(category) for pk, category in categories}
    noes = {pk for pk in taxonomy.all_values if taxonomy.is_no(pk)}
    for product, value in Tag.objects.exclude(value__in=noes).values_list("product", "value"):
        documents[product].append(f"v{value}")
    weighted = TfidfVectorizer().fit_transform(" ".join(d) for d in documents.values() if d)
    similarities = cosine_similarity(PCA(components).fit_transform(weighted.toarray()))
    best = np.argsort(-similarities, axis=1)[:, :11]
    report(started, np.take_along_axis(similarities, best, axis=1))


def report(started, similarities, **more):
    figures = {
        "seconds": time.perf_counter() - started,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "similarities": similarities.tolist(),
    }
    print(json.dumps(figures | more))


def main(products=20_000):
    def run(call):  # Each in a process of its own, for its peak memory.
        start = f"import sys; sys.path.append({str(ROOT)!r}); from benchmarks import rebuild"
        return json.loads(shop.python(f"{start}; rebuild.{call}"))

    with demo_shop(products, members=0) as shop:
        # Every dimension in full, as the textbook has them, so that the results can be compared.
        shop.python("from recommender.space import tuning; tuning.change(200, {})")
        own = run("ours()")
        peer = run(f"textbook({own['components']})")
    gap = np.abs(np.subtract(own["similarities"], peer["similarities"])).max()
    print(f"{products:,} products; the top-10 similarities differ by at most {gap:.5f}")
    print(f"textbook pipeline     {peer['seconds']:6.2f} s {peer['megabytes']:6} MB")
    for name, seconds in ("rebuild", own["rebuild"]), ("rebuild, all top 10s", own["seconds"]):
        print(
            f"{name:21} {seconds:6.2f} s {own['megabytes']:6} MB {peer['seconds'] / seconds:6.1f}x"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
