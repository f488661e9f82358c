"""Casting votes, which become tags at once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from catalog import tags
from catalog.models import Source
from catalog.taxonomy import index
from stylespace.core import bulk
from stylespace.core.fields import Ids
from tagging.models import Vote


class Said(NamedTuple):
    product: int
    attribute: int
    tagger: int
    state: int
    values: Ids
    at: datetime | None = None


@transaction.atomic
def record(said: Sequence[Said]) -> None:
    """For up to a chunk of products."""
    products, now, taxonomy = {vote.product for vote in said}, timezone.now(), index.current()
    tags.lock(products)
    current = Vote.objects.filter(product__in=products, current=True)
    rows = current.values_list("product", "attribute", "tagger", "pk")
    earlier = {row[:3]: row[3] for row in rows}
    for chunk in bulk.chunks(earlier[vote[:3]] for vote in said if vote[:3] in earlier):
        Vote.objects.filter(pk__in=chunk).update(current=False)
    bulk.insert(
        Vote,
        [*Said._fields, "supersedes", "version", "current"],
        (
            (
                *v[:-1],
                v.at or now,
                earlier.get(v[:3]),
                taxonomy.attribute(v.attribute).version,
                True,
            )
            for v in said
        ),
    )
    cast = defaultdict(list)
    sure = current.exclude(state=Vote.State.UNSURE).order_by("-pk")
    for product, attribute, values in sure.values_list("product", "attribute", "values"):
        cast[product, attribute].append(values)
    tags.set_answers(Source.CONSENSUS, {vote[:2]: _majority(cast[vote[:2]]) for vote in said})


def _majority(votes: list[Ids]) -> tags.Given | None:
    ranked = Counter(votes).most_common(2)
    if not ranked:
        return None
    tied = len(ranked) == 2 and ranked[0][1] == ranked[1][1]
    return tags.Given(ranked[0][0], ranked[0][1] / len(votes), tied)
