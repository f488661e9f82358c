"""Finds products by their category's name, or by one that they had before a merge."""

from collections.abc import Callable, Iterator

import numpy as np

from catalog.browsing.listing import Listing
from catalog.models import Category
from catalog.taxonomy.index import Taxonomy


def _lineage(category: Category, taxonomy: Taxonomy) -> Iterator[Category]:
    yield category
    if category.merged_into_id:
        yield from _lineage(taxonomy.all_categories[category.merged_into_id], taxonomy)


def filed_under(shop: Listing, taxonomy: Taxonomy, fits: Callable[[str], bool]) -> np.ndarray:
    """A mask by product id. Once a product is moved, its old category no longer counts."""
    fitting = {pk for pk, category in taxonomy.all_categories.items() if fits(category.name)}
    found = np.isin(shop.category, list(fitting))
    for pk, category in taxonomy.all_categories.items():
        *merged, now = _lineage(category, taxonomy)
        if any(own.pk in fitting for own in merged):
            found |= (shop.filed_as == pk) & (shop.category == now.pk)
    return found
