"""Loads votes as arrays, an attribute at a time, as the taxonomy reads them today."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from catalog.models import Attribute
from catalog.taxonomy.index import Taxonomy
from stylespace.core import bulk
from stylespace.core.fields import Ids
from stylespace.core.rows import Rows
from tagging.models import Vote
from tagging.statistics.votes import Votes

_NUMBERS = ("pk", "attribute", "product", "tagger", "about", "version")


class Cast(NamedTuple):
    """One attribute's votes, and beside them each vote's id, `about` and version."""

    attribute: Attribute
    votes: Votes
    ids: np.ndarray
    about: np.ndarray
    versions: np.ndarray

    def take(self, which: np.ndarray) -> "Cast":
        return Cast(self.attribute, self.votes.take(which), *(c[which] for c in self[2:]))


def by_attribute(votes: QuerySet[Vote], taxonomy: Taxonomy) -> Iterator[Cast]:
    """Merges are followed. “Can't tell” is no label, and is left out."""
    *numbers, raw = bulk.columns(votes.filter(state__in=Vote.SURE), *_NUMBERS, labels="values")
    return _casts(numbers, raw, taxonomy)


def of_products(
    products: Collection[int], attributes: Collection[int], taxonomy: Taxonomy
) -> Iterator[Cast]:
    """The current votes on up to a chunk of products."""
    asked = {"product__in": products, "attribute__in": taxonomy.origins(attributes)}
    rows = Rows(Vote, **asked, current=True, state__in=Vote.SURE).values(*_NUMBERS, "values")
    labels: dict[Ids, int] = {}
    coded = [(*row[:-1], labels.setdefault(row[-1], len(labels))) for row in rows]
    numbers = np.array(coded, np.int64).reshape(-1, len(_NUMBERS) + 1)
    return _casts(list(numbers.T), list(labels), taxonomy)


def _casts(numbers: Sequence[np.ndarray], raw: Sequence[Ids], taxonomy: Taxonomy) -> Iterator[Cast]:
    ids, asked, products, taggers, about, versions, labels = numbers
    origins: dict[int, list[int]] = {}
    for pk in np.unique(asked).tolist():
        origins.setdefault(taxonomy.attribute(pk).pk, []).append(pk)
    for pk, merged in origins.items():
        rows = np.flatnonzero((asked[:, None] == merged).any(axis=1))
        rows = rows[np.argsort(-ids[rows])]
        if len(merged) > 1:  # She may have answered both; the later counts.
            keys = np.column_stack([products[rows], taggers[rows], about[rows]])
            rows = rows[np.unique(keys, axis=0, return_index=True)[1]]
        used, own = np.unique(labels[rows], return_inverse=True)
        sets: dict[Ids, int] = {}
        codes = [
            sets.setdefault(taxonomy.resolved(raw[label]), len(sets)) for label in used.tolist()
        ]
        attribute = taxonomy.all_attributes[pk]
        several = attribute.kind == Attribute.Kind.SEVERAL or any(len(s) > 1 for s in sets)
        coded = Votes(products[rows], taggers[rows], np.array(codes)[own], list(sets), several)
        yield Cast(attribute, coded, ids[rows], about[rows], versions[rows])
