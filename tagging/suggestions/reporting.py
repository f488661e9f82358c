"""Each attribute's measured accuracy, and the tags that the classifier strongly doubts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction

from catalog import categories
from catalog.browsing import listing
from catalog.models import Answer, Product, Source
from catalog.tags import Question
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from stylespace.core import bulk
from stylespace.core.errors import Stale
from stylespace.core.models import User
from stylespace.core.rows import Rows
from stylespace.core.turns import take_turn
from tagging import review
from tagging.models import Guesses
from tagging.queue.needs import CATEGORY
from tagging.suggestions import guesses, showing
from tagging.suggestions.guesses import ENOUGH, SURE

LISTED = 500  # Doubts. More follow as these are settled.


def verdict(figures: dict[str, Any]) -> tuple[str, str]:
    """In words, and whether that is good or bad."""
    if figures["examples"] < ENOUGH:
        return "Too few answers to measure", ""
    if figures["commonest"] < 0.9 and figures["accuracy"] < figures["commonest"] + 0.02:
        return "No better than the commonest answer", "bad"
    if figures["accuracy"] >= 0.9:
        return "Nearly always right", "good"
    return ("Usually right", "good") if figures["accuracy"] >= 0.7 else ("Often wrong", "bad")


def accuracy() -> list[dict[str, Any]]:
    taxonomy, figures = index.current(), guesses.figures()
    rows = []
    for pk in [CATEGORY, *(attribute.pk for attribute in taxonomy.asking_order)]:
        if own := figures.get(pk):
            cases, right = next((row[1:] for row in own["levels"] if row[0] == SURE), (0, 0))
            rows.append(
                {"accuracy": None, "commonest": None}
                | own
                | {"attribute": pk, "name": showing.name_of(taxonomy, pk)}
                | dict(zip(("verdict", "tone"), verdict(own), strict=True))
                | {"sure": cases, "sure_accuracy": right / cases if cases else None}
            )
    return rows


class Doubt(NamedTuple):
    attribute: int
    product: int
    tagged: list[int]
    guessed: list[int]
    confidence: float


def _tags_now(doubts: Sequence[Doubt], taxonomy: Taxonomy) -> dict[Question, list[int]]:
    products, values = listing.all_tags()
    theirs = np.isin(products, [doubt.product for doubt in doubts])
    asked, now = {(doubt.product, doubt.attribute) for doubt in doubts}, defaultdict(list)
    owners = {pk: value.attribute_id for pk, value in taxonomy.all_values.items()}
    for product, value in zip(products[theirs].tolist(), values[theirs].tolist(), strict=True):
        if (question := (product, owners.get(value, -1))) in asked:
            now[question].append(value)
    return now


def _standing(noted: Sequence[Doubt], taxonomy: Taxonomy) -> list[Doubt]:
    ids = {doubt.product for doubt in noted}
    filed = Rows(Product, pk__in=ids).values("pk", "category", "category_chosen")
    now = _tags_now(noted, taxonomy) | {(pk, CATEGORY): [own] for pk, own, _ in filed}
    reviewed = Rows(Answer, product__in=ids, source=Source.REVIEWER)
    settled = set(reviewed.values("product", "attribute"))
    settled |= {(pk, CATEGORY) for pk, _, chosen in filed if chosen}
    return [
        doubt
        for doubt in noted
        if (question := (doubt.product, doubt.attribute)) not in settled
        and sorted(now.get(question, ())) == doubt.tagged
        and showing.is_current(taxonomy, doubt.attribute, tuple(doubt.guessed))
    ]


def standing_doubts(only: Collection[int] | None = None, every: bool = False) -> list[Doubt]:
    """The surest first, less those that have been changed or reviewed since."""
    taxonomy = index.current()
    live = {CATEGORY, *(attribute.pk for attribute in taxonomy.attributes)}
    noted = [
        Doubt(attribute, *doubt)
        for attribute, own in Guesses.objects.order_by("pk").values_list("attribute", "doubts")
        for doubt in own
        if attribute in live and (only is None or doubt[0] in only)
    ]
    chunks = bulk.chunks(sorted(noted, key=lambda doubt: -doubt.confidence), LISTED)
    standing = (own for chunk in chunks for own in _standing(chunk, taxonomy))
    return list(standing if every else islice(standing, LISTED))


def described(found: Sequence[Doubt]) -> list[dict[str, Any]]:
    taxonomy, products = index.current(), Product.objects.defer("search", "description")
    by_id = products.in_bulk({doubt.product for doubt in found})
    return [
        {
            "product": by_id[product],
            "attribute": attribute,
            "name": showing.name_of(taxonomy, attribute),
            "tagged": showing.spelled(taxonomy, attribute, tagged),
            "suggested": showing.spelled(taxonomy, attribute, guessed),
            "tagged_ids": tagged,
            "suggested_ids": guessed,
            "confidence": confidence,
        }
        for attribute, product, tagged, guessed, confidence in found
    ]


def doubts(only: Collection[int] | None = None) -> list[dict[str, Any]]:
    return described(standing_doubts(only))


@transaction.atomic
def settle(product: int, attribute: int, change: bool, user: User) -> str:
    """Keeps a doubted tag, or takes the suggestion in its place, as a reviewer."""
    take_turn()
    doubt = next((d for d in doubts([product]) if d["attribute"] == attribute), None)
    if doubt is None:
        raise Stale
    side = "suggested" if change else "tagged"
    if attribute == CATEGORY:
        categories.assign([product], doubt[side], user)
    else:
        review.rule(product, index.current().attribute(attribute), doubt[f"{side}_ids"], user)
    verb = "is now" if change else "stays"
    return f"{doubt['name']} of {doubt['product']} {verb} {doubt[side]}."
