"""Places every product by its tags, and by its text. A product's row is its id."""

import hashlib

import numpy as np
from django.db.models.functions import Coalesce
from scipy import sparse

from catalog.models import Product, Tag
from catalog.taxonomy import index
from recommender.engine import style, text
from recommender.space import jobs, photos, stages, tuning
from stylespace.core import bulk
from stylespace.core.names import name_key
from stylespace.core.plurals import count_of

_LEARNED = (jobs.BLEND, jobs.BACKTEST, jobs.LOOKS)


def by_tags() -> str:
    """A feature is a value's id, or a category's id made negative."""
    tagged, values = bulk.columns(Tag.objects.all(), "product", "value")
    products, categories = bulk.columns(Product.objects.all(), "pk", Coalesce("category", 0))
    taxonomy = index.current()
    telling = ~np.isin(values, [pk for pk in taxonomy.all_values if taxonomy.is_no(pk)])
    rows = np.concatenate([tagged[telling], products[categories > 0]])
    features, columns = np.unique(
        np.concatenate([values[telling], -categories[categories > 0]]), return_inverse=True
    )
    shape = (products.max(initial=0) + 1, len(features))
    tags = sparse.csr_array((np.ones(len(rows), np.int8), (rows, columns)), shape)
    weights, components = tuning.feature_weights(features, taxonomy), tuning.components()
    vectors = style.place(tags, weights, components)
    arrays = {
        "features": features,
        "weights": weights,
        "columns": tags.indices,
        "starts": tags.indptr,
    }
    later = [jobs.COMPONENTS, jobs.MAPS["tags"], *_LEARNED]
    if photos.are_placed():  # Its clusters are named by their tags.
        later.append(jobs.MAPS["photo"])
    stages.publish(jobs.STYLE, {}, later, vectors=vectors, **arrays)
    return f"{count_of(len(products), 'product')}, placed by {count_of(len(features), 'feature')}."


def texts() -> list[list[str]]:
    """Titles, brands, compositions and descriptions, each by product id."""
    rows = list(Product.objects.values_list("pk", "title", "brand", "composition", "description"))
    fields = [[""] * (max((row[0] for row in rows), default=0) + 1) for _ in range(4)]
    for pk, *own in rows:
        for field, said in zip(fields, own, strict=True):
            field[pk] = said
    return fields


def by_text() -> str:
    fields, digest = texts(), hashlib.sha256()
    for field in fields:
        digest.update("\0".join(field).encode())
    if stages.figures(jobs.TEXT).get("digest") == digest.hexdigest():
        return "No text has changed."
    codes = {"": 0}
    brands = np.array([codes.setdefault(name_key(brand), len(codes)) for brand in fields[1]])
    vectors = text.place(*fields)
    figures, later = {"digest": digest.hexdigest()}, (jobs.MAPS["text"], *_LEARNED)
    stages.publish(jobs.TEXT, figures, later, vectors=vectors, brands=brands)
    return f"{count_of(int(vectors.any(axis=1).sum()), 'product', ' has,s have')} words."
