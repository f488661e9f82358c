"""Builds the clusters and the map of each space, starting from the last ones."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from catalog.browsing.listing import padded
from catalog.vision import colours
from recommender.engine import clusters, hierarchy, layout, text
from recommender.space import jobs, placing, snapshot, stages
from recommender.space.clusters import KEYWORDS, NAMED, tree_in
from stylespace.core.plurals import count_of

LEAST = {"photo": 10}  # In fewer clusters, photos only part tops from trousers and the rest.
TERMS = 20_000  # The commonest, kept for naming any cut of the tree.


def by_tags() -> str:
    space = snapshot.current()
    return _map("tags", space.catalogue.style, space.catalogue.tags, space.features)


def by_text() -> str:
    vectors = snapshot.current().catalogue.text
    terms, vocabulary = text.terms(*(field[: len(vectors)] for field in placing.texts()))
    common = np.argsort(-np.bincount(terms.indices, minlength=len(vocabulary)), kind="stable")[
        :TERMS
    ]
    return _map("text", vectors, terms[:, common], [vocabulary[at][:60] for at in common.tolist()])


def by_photo() -> str:
    """Named by tags and categories, and by the photo's main colour where a product has no tag."""
    space = snapshot.current()
    tags, main = space.catalogue.tags, space.photo_colours
    rows = np.flatnonzero((main >= 0) & (tags @ (space.features > 0) == 0))
    shape = (len(main), len(colours.NAMES))
    coloured = sparse.csr_array((np.ones(len(rows)), (rows, main[rows])), shape)
    terms = [*map(str, space.features.tolist()), *colours.NAMES]
    return _map("photo", space.photos, sparse.hstack([tags, coloured], "csr"), terms)


def _map(
    by: str, vectors: np.ndarray, described: sparse.csr_array, terms: Sequence | np.ndarray
) -> str:
    name, ids = jobs.MAPS[by], np.arange(len(vectors))
    old = stages.current(name)
    old_tree = old and tree_in(old)
    tree = hierarchy.tree(vectors, ids, old_tree)
    count, before, named = clusters.suggest_count(tree, LEAST.get(by, 2)), None, {}
    if old:
        figures = stages.figures(name)
        if abs(vectors.any(axis=1).sum() - figures["placed"]) <= 0.1 * figures["placed"]:
            count = figures["count"]
        before = padded(old["positions"], len(ids), np.nan)
        named = figures["names"]
    labels = clusters.cut(tree, count)
    if old:
        labels = clusters.carry_over(np.arange(len(old["labels"])), old["labels"], ids, labels)
    names = {}
    for label, columns in clusters.keywords(described, labels, KEYWORDS).items():
        found = np.asarray(terms)[columns].tolist()
        kept = named.get(str(label))  # It stays for as long as it is still true of the cluster.
        names[label] = kept if kept and set(kept) <= set(found) else found[:NAMED]
    placed = int((labels >= 0).sum())
    stages.publish(
        name,
        {"count": count, "placed": placed, "names": names},
        labels=labels,
        positions=layout.flatten(vectors, before, labels),
        terms=np.asarray(terms),
        columns=described.indices,
        starts=described.indptr,
        **{f"tree_{key}": array for key, array in tree.items()},
    )
    made = len(np.unique(labels[labels >= 0]))
    return f"{count_of(placed, 'product')} in {count_of(made, 'cluster')}."
