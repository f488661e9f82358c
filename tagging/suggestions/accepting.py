"""Accepting an attribute's suggestions in bulk, where they have been measured to be right."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from catalog import changes, tags
from catalog.models import Answer, GuessedCategory, Product, Source
from catalog.tags import Given
from catalog.taxonomy import index
from stylespace.core import bulk
from stylespace.core.errors import Refused
from stylespace.core.fields import Ids
from stylespace.core.models import User
from tagging.queue.needs import CATEGORY
from tagging.suggestions import guesses, showing
from tagging.suggestions.guesses import ENOUGH

PRECISIONS = (0.9, 0.95, 0.99)
LOWEST_LEVEL = 0.8  # However right the rest are, a guess below this is worth a person's look.


class Bar(NamedTuple):
    """The confidence from which guesses like the waiting ones were right often enough."""

    confidence: float
    cases: int
    precision: float


def bar_for(attribute: int, figures: dict[str, Any], precision: float) -> Bar | None:
    """The waiting guesses are often less sure than the held-out ones, and so right less often.

    Each counts as right as often as held-out guesses of its own band of confidence were.
    """
    rows = guesses.current().rows(attribute)
    waiting = rows["confidence"][np.unique(rows["product"], return_index=True)[1]]
    levels = [row for row in figures["levels"] if row[0] >= LOWEST_LEVEL]
    bar, before, expected = None, (0, 0, 0), 0.0
    for level, cases, right in reversed(levels):
        counts = (cases, right, int((waiting >= level).sum()))
        own_cases, own_right, own_waiting = np.subtract(counts, before).tolist()
        expected += own_waiting * (own_right / own_cases if own_cases else level)
        if cases >= ENOUGH:
            share = min(right / cases, expected / counts[2] if counts[2] else 1)
            bar = Bar(level, cases, share) if share >= precision else bar
        before = counts
    return bar


def above(attribute: int, confidence: float) -> list[int]:
    """The products whose guess reaches it, least sure first."""
    rows = guesses.current().rows(attribute)
    rows = rows[rows["confidence"] >= confidence]
    return list(
        dict.fromkeys(rows["product"][np.argsort(rows["confidence"], kind="stable")].tolist())
    )


def accept(attribute: int, precision: float, user: User | None) -> str:
    """One change, which can be undone. Whatever has been answered meanwhile is left alone."""
    figures = guesses.figures().get(attribute)
    if figures is None:
        raise Refused("This attribute has no suggestions.")
    name = showing.name_of(index.current(), attribute)
    if (bar := bar_for(attribute, figures, precision)) is None:
        raise Refused(
            f"Suggestions for {name} have not been right {precision:.0%} of the time on at least "
            f"{ENOUGH} held-out products. Tag more by hand first."
        )
    with changes.recording(user, "") as edit:
        chosen = _standing(attribute, above(attribute, bar.confidence))
        if not chosen:
            raise Refused(f"No unanswered product has so sure a suggestion for {name}.")
        (_file if attribute == CATEGORY else _answer)(edit, attribute, chosen)
        edit.change.description = (
            f"Accepted {len(chosen):,} suggestion{'s' * (len(chosen) > 1)} for {name}, "
            f"measured {bar.precision:.0%} right"
        )
    return edit.change.description


def _standing(attribute: int, products: list[int]) -> dict[int, tuple[Ids, float]]:
    """Those that apply as the product stands, and not only should another guess be right."""
    suggester, chosen = showing.Suggester(), {}
    for chunk in bulk.chunks(sorted(products)):
        rows = list(Product.objects.filter(pk__in=chunk).defer("search"))
        for product, found in suggester.unanswered(rows, only=attribute):
            if found["prefill"]:
                chosen[product.pk] = found["values"], found["confidence"]
    return chosen


def _answer(edit: changes.Recorder, attribute: int, chosen: dict[int, tuple[Ids, float]]) -> None:
    tags.set_answers(
        Source.EXTRACTION, {(pk, attribute): Given(*own) for pk, own in chosen.items()}
    )
    made = Answer.objects.filter(attribute=attribute, source=Source.EXTRACTION)
    edit.added(
        Answer, [pk for pk, product in made.values_list("pk", "product") if product in chosen]
    )
    edit.retag(attribute)


def _file(edit: changes.Recorder, _: int, chosen: dict[int, tuple[Ids, float]]) -> None:
    by_category = defaultdict(list)
    for product, ((category,), _confidence) in chosen.items():
        by_category[category].append(product)
    for category, products in by_category.items():
        for chunk in bulk.chunks(products):
            edit.set(Product.objects.filter(pk__in=chunk), category=category)
            marks = (GuessedCategory(product_id=pk, category_id=category) for pk in chunk)
            edit.added(GuessedCategory, [m.pk for m in GuessedCategory.objects.bulk_create(marks)])
