"""What a stylist should know before a piece goes into a member's box."""

from collections.abc import Sequence

import numpy as np

from catalog.models import Product
from recommender.engine.history import History
from recommender.members.fit import Check
from recommender.models import Box, BoxItem, Member
from recommender.space.snapshot import Snapshot

TWINS = 0.9
RECENT = 6  # Pieces: about her last two boxes.


def recent_pieces(member: Member, history: History) -> list[int]:
    """What is in her open box, and what she had last."""
    unsent = BoxItem.objects.filter(
        box__member=member, box__state__in=[Box.State.DRAFT, Box.State.CONFIRMED]
    )
    return [*unsent.values_list("product", flat=True), *history.latest_had[:RECENT]]


def twins(
    space: Snapshot, products: Sequence[int], others: Sequence[int], earlier: bool = False
) -> dict[int, int]:
    """For each product that has one among `others`, its near-duplicate in tags and words.

    With `earlier`, `others` are the same products, and only those before it count.
    """
    if not len(products) or not len(others):
        return {}
    catalogue, one, other = space.catalogue, np.array(products), np.array(others)
    by_tags, by_text = (
        vectors[one] @ vectors[other].T for vectors in (catalogue.style, catalogue.text)
    )
    tagged = catalogue.tagged[one, None] & catalogue.tagged[other]
    worded = catalogue.text[one].any(axis=1)[:, None] & catalogue.text[other].any(axis=1)
    alike = np.where(
        tagged & worded, (2 * by_tags + by_text) / 3, np.where(tagged, by_tags, by_text)
    )
    alike[
        (one[:, None] == other) | (catalogue.category[one, None] != catalogue.category[other])
    ] = 0
    alike = np.tril(alike, -1) if earlier else alike
    return {
        products[row]: others[at]
        for row, at in enumerate(alike.argmax(axis=1))
        if alike[row, at] > TWINS
    }


def about(
    space: Snapshot, checks: dict[int, Check], history: History, recent: Sequence[int]
) -> dict[int, list[str]]:
    near = twins(space, list(checks), recent)
    names = Product.objects.only("title", "sku").in_bulk(set(near.values())) if near else {}
    found = {}
    for pk, check in checks.items():
        said = (
            ["She disliked it"]
            if pk in history.disliked
            else ["She has had it"] * (pk in history.had)
        )
        found[pk] = (
            said
            + check.ruled_out
            + ([f"Nearly the same as the {names[near[pk]]}"] if pk in near else [])
        )
    return found
