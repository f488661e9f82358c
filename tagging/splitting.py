"""What a change to the taxonomy touches, and the split, which also queues a re-tag."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Count

from catalog.browsing import listing
from catalog.changes import Recorder
from catalog.models import Answer, Attribute, Product, Source, Tag, Value
from catalog.products import in_order
from catalog.taxonomy import editing, index, restructuring
from stylespace.core.models import User
from stylespace.core.turns import take_turn
from tagging import review
from tagging.models import Campaign, Flag, Vote
from tagging.queue import campaigns


class Touched(NamedTuple):
    votes: int
    products: int
    sample: list[Product]


def usage(attribute: Attribute) -> dict[int, int]:
    """How many products have each of its values."""
    tags = Tag.objects.filter(value__attribute=attribute)
    return dict(tags.values_list("value").annotate(Count("product")))


def vote_counts(attribute: Attribute) -> dict[tuple[int, ...], int]:
    """How many standing votes give each answer, as it reads today."""
    taxonomy, counts = index.current(), dict[tuple[int, ...], int]()
    votes = Vote.objects.filter(attribute__in=taxonomy.origins([attribute.pk]), current=True)
    for values, count in votes.values_list("values").annotate(Count("pk")):
        counts[taxonomy.resolved(values)] = counts.get(taxonomy.resolved(values), 0) + count
    return counts


def touched(rows: Sequence[Attribute | Value]) -> Touched:
    """For an attribute, or values of one. Retired ones count what they would bring back."""
    first = rows[0]
    if isinstance(first, Attribute):
        votes = Vote.objects.filter(attribute=first, current=True).count()
        values = index.current().values_by_attribute.get(first.pk, [])
        products = products_with(values, first)
    else:
        ids, counts = {row.pk for row in rows}, vote_counts(first.attribute)
        votes = sum(count for answer, count in counts.items() if ids & set(answer))
        products = products_with(rows, first.attribute)
    return Touched(votes, len(products), in_order(products[:6]))


def products_with(values: Sequence[Attribute | Value], attribute: Attribute) -> list[int]:
    """In order of id."""
    taxonomy, ids = index.current(), {value.pk for value in values}
    tagged, own = listing.all_tags()
    products = tagged[np.isin(own, list(ids))]
    if attribute.retired or any(value.retired for value in values):
        answers = Answer.objects.filter(attribute__in=taxonomy.origins([attribute.pk]))
        named = answers.values_list("product", "values")
        more = [pk for pk, given in named if ids.intersection(taxonomy.resolved(given))]
        products = np.append(products, np.array(more, np.int64))
    return np.flatnonzero(np.bincount(products)).tolist()


@transaction.atomic
def split(value: Value, names: Sequence[str], user: User) -> Campaign | None:
    def flag_rulings(edit: Recorder) -> None:
        settled = Answer.objects.filter(attribute=value.attribute_id, source=Source.REVIEWER)
        flags = Flag.objects.filter(attribute=value.attribute_id).values_list("pk", flat=True)
        before = set(flags)  # An earlier split's may say the same, and must outlast this one.
        for answer in settled.select_related("product"):
            if value.pk in index.current().resolved(answer.values):
                review.flag(answer.product, value.attribute, user, f"{value} has been split.")
        edit.added(Flag, sorted(set(flags.all()) - before))

    take_turn()
    products = products_with([value], value.attribute)
    added = restructuring.split_value(value, names, user, flag_rulings)
    return campaigns.start_retag(f"Re-tag {editing.full_name(value)}", added[0], products, value)
