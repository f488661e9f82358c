"""How much of each category is answered, attribute by attribute."""

import numpy as np

from catalog.browsing import listing
from catalog.models import Answer
from catalog.taxonomy import index
from stylespace.core import bulk


def work_out() -> dict[int, dict[int, list[int]]]:
    """For each attribute and category: active products answered, and those that it applies to."""
    taxonomy, shop = index.current(), listing.current()
    tagged, values = listing.all_tags()
    products, attributes = bulk.columns(Answer.objects.all(), "product", "attribute")
    figures = {}
    for attribute in taxonomy.attributes:
        applies = shop.active.copy()
        if attribute.categories:
            applies &= np.isin(shop.category, list(taxonomy.scope(attribute)))
        if triggers := taxonomy.triggers(attribute):
            applies &= shop.among(tagged[np.isin(values, triggers)])
        own = [value.pk for value in taxonomy.values_by_attribute.get(attribute.pk, ())]
        answered = shop.among(products[attributes == attribute.pk]) | shop.among(
            tagged[np.isin(values, own)]
        )
        totals = np.bincount(shop.category[applies])
        done = np.bincount(shop.category[applies & answered], minlength=len(totals))
        figures[attribute.pk] = {
            category: [int(done[category]), int(totals[category])]
            for category in np.flatnonzero(totals).tolist()
        }
    return figures
