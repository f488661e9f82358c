"""Text neighbours and clusters beside plain TF-IDF: python -m benchmarks.text DATA_FOLDER."""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from recommender.engine import clusters, hierarchy, layout, text
from recommender.engine.neighbours import best

NEIGHBOURS = 5
CLUSTERS = 6
STRIP = 250

Vectors = np.ndarray | sparse.csr_array


def plain_tfidf(titles: list[str], brands: list[str]) -> sparse.csr_array:
    reader = TfidfVectorizer(
        stop_words="english", token_pattern=r"\b[^\W\d_]{2,}\b", ngram_range=(1, 2)
    )
    return sparse.csr_array(reader.fit_transform(map(" ".join, zip(titles, brands, strict=True))))


def neighbours(vectors: Vectors) -> np.ndarray:
    """Each row's nearest other rows."""
    found = []
    for start in range(0, vectors.shape[0], STRIP):
        scores = vectors @ vectors[start : start + STRIP].T
        scores = scores if isinstance(scores, np.ndarray) else scores.toarray()
        np.fill_diagonal(scores[start : start + STRIP], -1)
        found.append(best(scores, NEIGHBOURS)[0])
    return np.vstack(found)


def purity(labels: np.ndarray, truth: np.ndarray) -> float:
    return sum(np.bincount(truth[labels == n]).max() for n in np.unique(labels)) / len(truth)


def title_overlap(titles: list[str], found: np.ndarray) -> float:
    """The mean Jaccard index of a title's words and a neighbour's."""
    words = [set(title.lower().split()) for title in titles]
    pairs = ((words[row], words[other]) for row, others in enumerate(found) for other in others)
    return float(np.mean([len(a & b) / max(len(a | b), 1) for a, b in pairs]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with (parser.parse_args().data / "ssense" / "products.csv").open(encoding="utf-8") as file:
        products = list(csv.DictReader(file))
    titles, brands = ([product[key] for product in products] for key in ("title", "brand"))
    departments = np.unique([product["category"] for product in products], return_inverse=True)[1]
    makers, blank = np.array(brands), [""] * len(products)
    methods = {
        "plain TF-IDF, k-means": (
            lambda: plain_tfidf(titles, brands),
            KMeans(CLUSTERS, n_init=10, random_state=0).fit_predict,
        ),
        "Stylespace": (
            lambda: text.place(titles, brands, blank, blank),
            lambda vectors: clusters.cut(hierarchy.tree(vectors), CLUSTERS),
        ),
    }
    print(f"{len(products):,} products, {NEIGHBOURS} neighbours each, {CLUSTERS} clusters\n")
    print("| method | same department | same brand | title overlap | purity | place | cluster |")
    print("| --- " * 7 + "|")
    for name, (place, cluster) in methods.items():
        started = time.perf_counter()
        vectors = place()
        placed = time.perf_counter()
        labels = cluster(vectors)
        clustered = time.perf_counter()
        found = neighbours(vectors)
        print(
            f"| {name} | {(departments[found] == departments[:, None]).mean():.1%} "
            f"| {(makers[found] == makers[:, None]).mean():.1%} "
            f"| {title_overlap(titles, found):.2f} | {purity(labels, departments):.1%} "
            f"| {placed - started:.1f} s | {clustered - placed:.1f} s |"
        )
    started = time.perf_counter()
    layout.flatten(vectors, labels=labels)
    print(f"\nThe map took {time.perf_counter() - started:.1f} s.")


if __name__ == "__main__":
    main()
