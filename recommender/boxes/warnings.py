"""What a stylist should know before a piece goes into a member's box."""

from collections.abc import Sequence

import numpy as np

from catalog.models import Product
from catalog.phrases import stem
from catalog.taxonomy import index
from recommender.engine.history import History
from recommender.members.fit import Check
from recommender.models import BoxItem
from recommender.space.snapshot import Snapshot
from recommender.space.wording import word_for
from stylespace.core.names import words

TWINS = 0.9
TOLD = 14  # In nats. By chance, about one piece in a million would have all its tags.
NAMESAKES = 3
RECENT = 6  # Pieces: about her last two boxes.


def recent_pieces(unsent: Sequence[BoxItem], history: History) -> list[int]:
    """What is in her box, and what she had last."""
    return [*(item.product_id for item in unsent), *history.latest_had[:RECENT]]


def twins(
    space: Snapshot, products: Sequence[int], others: Sequence[int], earlier: bool = False
) -> dict[int, int]:
    """For each product that has one among `others`, its near-duplicate in tags and words.

    Thinly tagged ones must have the same name too. With `earlier`, `others` are the same
    products, and only those before it count.
    """
    if not len(products) or not len(others):
        return {}
    catalogue, one, other = space.catalogue, np.array(products), np.array(others)
    by_tags, by_text = (
        vectors[one] @ vectors[other].T for vectors in (catalogue.style, catalogue.text)
    )
    tagged = catalogue.tagged[one, None] & catalogue.tagged[other]
    worded = catalogue.worded[one, None] & catalogue.worded[other]
    alike = np.where(
        tagged & worded, (2 * by_tags + by_text) / 3, np.where(tagged, by_tags, by_text)
    )
    alike[
        (one[:, None] == other) | (catalogue.category[one, None] != catalogue.category[other])
    ] = 0
    alike = np.tril(alike, -1) if earlier else alike
    # A few common tags say little: half the shop may be gold earrings.
    surprise = -np.log(space.feature_shares.clip(1e-9)) * (space.features > 0)
    thin = np.minimum.outer(*(catalogue.tags[rows] @ surprise for rows in (one, other))) < TOLD
    rows, columns = np.nonzero(thin & (alike > TWINS))
    names = _own_names(space, {*one[rows].tolist(), *other[columns].tolist()})
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        name = names.get(products[row])
        alike[row, column] *= bool(name) and name == names.get(others[column])
    return {
        products[row]: others[at]
        for row, at in enumerate(alike.argmax(axis=1))
        if alike[row, at] > TWINS
    }


def _own_names(space: Snapshot, products: set[int]) -> dict[int, set[str]]:
    """The words of each title that its tags do not give, unless many are described so."""
    if not (rare := [pk for pk in products if space.namesakes[pk] <= NAMESAKES]):
        return {}
    taxonomy, found = index.current(), {}
    for pk, title in Product.objects.filter(pk__in=rare).values_list("pk", "title"):
        features = space.features[space.catalogue.tags[[pk]].indices].tolist()
        given = " ".join(word_for(feature, taxonomy) for feature in features)
        found[pk] = {*map(stem, words(title))} - {*map(stem, words(given))}
    return found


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
