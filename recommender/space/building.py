"""The jobs that build the snapshot's stages."""

from typing import Any

from django.db.models.functions import Coalesce

from catalog.models import Product, Tag
from catalog.taxonomy import index
from recommender.models import Event
from stylespace.core import bulk
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import QUICK, SLOW, JobKind, Progress


def on_catalog_changed(**_: Any) -> None:
    want(STYLE_JOB.name)


def _build_style(progress: Progress) -> str:
    """A feature is a value's id, or a category's id made negative."""
    import numpy as np
    from scipy import sparse

    from recommender.engine import style
    from recommender.space import stages

    tagged, values = bulk.columns(Tag.objects.all(), "product", "value")
    products, categories = bulk.columns(Product.objects.all(), "pk", Coalesce("category", 0))
    taxonomy = index.current()
    telling = ~np.isin(values, [pk for pk in taxonomy.all_values if taxonomy.is_no(pk)])
    ids = np.sort(products)
    rows = np.searchsorted(ids, np.concatenate([tagged[telling], products[categories > 0]]))
    features, columns = np.unique(
        np.concatenate([values[telling], -categories[categories > 0]]), return_inverse=True
    )
    tags = sparse.csr_array(
        (np.ones(len(rows), np.int8), (rows, columns)), (len(ids), len(features))
    )
    vectors = style.place(tags)
    stages.publish(
        STYLE_JOB.name,
        ids=ids,
        vectors=vectors,
        features=features[tags.indices],
        starts=tags.indptr,
    )
    return f"{len(ids):,} products, {len(features):,} features, {vectors.shape[1]} dimensions."


def _build_popularity(progress: Progress) -> str:
    from recommender.engine.popularity import popularity
    from recommender.space import stages

    products, kinds = bulk.columns(Event.objects.all(), "product", "kind")
    ids, scores = popularity(products, kinds)
    stages.publish(POPULARITY_JOB.name, ids=ids, scores=scores)
    return f"{len(kinds):,} events on {len(ids):,} products."


STYLE_JOB = JobKind(
    "style-space",
    "Style space",
    QUICK,
    _build_style,
    quiet=0.8,
    patience=3.8,
    modules=("recommender.engine.style",),
)
POPULARITY_JOB = JobKind("popularity", "Popularity", SLOW, _build_popularity, quiet=2, patience=60)
