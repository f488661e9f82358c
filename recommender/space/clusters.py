"""Reading a space's clusters, at the usual count or any other, with their names."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from catalog.browsing import listing
from catalog.models import Product
from catalog.signals import PRODUCTS, TAXONOMY
from catalog.taxonomy import index
from recommender.engine import clusters
from recommender.engine.clusters import Dendrogram
from recommender.space import jobs, photos, snapshot, stages
from recommender.space.wording import word_for
from stylespace.core import stamps
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, Wanted

NAMED, KEYWORDS, SAMPLES, MOST = 3, 8, 6, 200


class Cluster(NamedTuple):
    label: int
    name: str
    keywords: list[str]
    size: int
    samples: list[int]


def tree_in(stage: stages.Arrays) -> stages.Arrays:
    return {key[5:]: array for key, array in stage.items() if key.startswith("tree_")}


class Clustering:
    """`labels` is by product id, and is -1 for a product that the space cannot place."""

    def __init__(self, by: str, stage: stages.Arrays, count: int = 0) -> None:
        self.by, self.stage, figures = by, stage, stages.figures(jobs.MAPS[by])
        self.tree = tree_in(stage)
        self.count, self.labels, self._names = figures["count"], stage["labels"], figures["names"]
        if count and count != self.count:
            self.count, self.labels, self._names = count, clusters.cut(self.tree, count), {}

    @cached_property
    def on_the_map(self) -> tuple[np.ndarray, np.ndarray]:
        """The ids of the active products that it places, and their positions."""
        ids = np.flatnonzero(
            (self.labels >= 0) & (listing.current().status[: len(self.labels)] == 0)
        )
        return ids, self.stage["positions"][ids].astype(np.float64).round(3)

    def dendrogram(self) -> Dendrogram:
        return clusters.dendrogram(self.tree, self.count, self.labels)

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The largest first. Sizes and samples count active products only."""
        space, size, terms = snapshot.current(), len(self.labels), self.stage["terms"]
        described = stages.incidence(self.stage, size, len(terms))
        found = clusters.keywords(described, self.labels, KEYWORDS)
        active = np.where(space.listing.status[:size] == 0, self.labels, -1)
        vectors = space.vectors(self.by)
        samples, taxonomy = clusters.typical(vectors[:size], active, SAMPLES), index.current()

        def spelled(own: list[Any]) -> list[str]:
            if self.by == "photo":  # Features' numbers stand among the colours' names.
                own = [t if t.isalpha() else int(t) for t in own]
            return list(
                dict.fromkeys(t if isinstance(t, str) else word_for(t, taxonomy) for t in own)
            )

        made = []
        for label in np.unique(self.labels[self.labels >= 0]).tolist():
            own = terms[found.get(label, [])].tolist()
            name = ", ".join(_distinct(spelled(self._names.get(str(label)) or own[:NAMED])))
            named = described[self.labels == label][:, found.get(label, [])[:NAMED]]
            if (named.sum(axis=1) > 0).mean() < 0.5:  # Its name would be untrue of most of it.
                name = f"assorted ({name}…)" if name else "assorted"
            made.append(
                Cluster(
                    label, name, spelled(own), int((active == label).sum()), samples.get(label, [])
                )
            )
        return sorted(made, key=lambda cluster: -cluster.size)


def _distinct(terms: list[str]) -> list[str]:
    """Less those that another term includes: “gold earrings” needs no “gold” beside it."""
    return [
        term for term in terms if not any({*term.split()} < {*other.split()} for other in terms)
    ]


def usual_space() -> str:
    space = snapshot.current()
    if space.catalogue.tagged.any():
        return "tags"
    return "photo" if not space.catalogue.text.any() and space.photos.any() else "text"


def read(by: str, count: int = 0) -> Clustering | None:
    """The same object, with all that it has worked out, until what it rests on changes."""
    files = stages.newest()
    version = *stamps.several(PRODUCTS, TAXONOMY), *map(files.get, jobs.SPACES)
    return _read(by, min(count, MOST), files.get(jobs.MAPS[by]), version)


@lru_cache(maxsize=3)
def _read(by: str, count: int, file: str | None, version: tuple[Any, ...]) -> Clustering | None:
    stage = stages.load(jobs.MAPS[by], file)
    return Clustering(by, stage, count) if stage else None


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    photos.check_export(wanted)
    return _members(wanted)


def _members(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    by = wanted.choices["by"]
    if by == "auto":
        by = usual_space()
    found = read(by, wanted.count)
    keywords = (
        {cluster.label: "; ".join(cluster.keywords) for cluster in found.clusters} if found else {}
    )
    active = Product.objects.filter(status=Product.Status.ACTIVE).values_list("sku", "pk")
    for sku, pk in wanted.among(active):
        label = int(found.labels[pk]) if found and pk < len(found.labels) else -1
        yield sku, label + 1 if label >= 0 else "", keywords.get(label, "")


EXPORT = ExportKind(
    "clusters",
    "each active product's cluster",
    ("sku", "cluster", "keywords"),
    _rows,
    listed="sku",
    choices={"by": ("auto", *jobs.MAPS)},
    roles=[Role.STYLIST],
    needs=(*jobs.FOR_PLACES, jobs.MAPS["tags"], jobs.MAPS["text"]),
    needs_for={
        "auto": (jobs.PHOTO, jobs.MAPS["photo"]),
        "photo": (*jobs.FOR_PHOTOS, jobs.MAPS["photo"]),
    },
    most_count=MOST,
)
