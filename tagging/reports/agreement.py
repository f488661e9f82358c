"""Where taggers agree and disagree, from blind votes on random or fixed overlap."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from catalog.taxonomy import index
from stylespace.core.tables.kinds import ExportKind, Wanted
from tagging import counting
from tagging.counting import Cast
from tagging.models import Vote
from tagging.statistics import agreement

ENOUGH = 30  # Products that two people answered, before a verdict is firm.
Figures = dict[str, Any]


def blind_votes() -> list[Cast]:
    casts = counting.by_attribute(Vote.objects.filter(measured=True), index.current())
    return [cast for cast in casts if not cast.attribute.retired]


def work_out() -> Figures:
    casts = blind_votes()
    agreeing: Counter[int] = Counter()
    pairs: Counter[int] = Counter()
    for cast in casts:
        for tagger, own in agreement.by_tagger(cast.votes).items():
            agreeing[tagger] += own.agreeing
            pairs[tagger] += own.pairs
    met = agreement.pairwise(cast.votes for cast in casts)
    return {
        "voters": len(
            {tagger for cast in casts for tagger in np.unique(cast.votes.taggers).tolist()}
        ),
        "attributes": {cast.attribute.pk: _attribute(cast) for cast in casts},
        "taggers": {tagger: [agreeing[tagger] / count, count] for tagger, count in pairs.items()},
        "pairs": [[*two, *met[two]] for two in sorted(met, key=lambda two: -met[two].shared)[:500]],
    }


def _attribute(cast: Cast) -> Figures:
    versions = np.unique(cast.versions).tolist()
    return asdict(agreement.measure(cast.votes)) | {
        "values": [[pk, *figures] for pk, figures in agreement.by_value(cast.votes).items()],
        "confusions": [confusion._asdict() for confusion in agreement.confusions(cast.votes, 8)],
        # Only votes cast under the same wording are set against each other.
        "versions": {
            version: asdict(agreement.measure(cast.votes.take(cast.versions == version)))
            for version in (versions if len(versions) > 1 or cast.attribute.version > 1 else ())
        },
    }


def verdict(figures: Figures) -> tuple[str, str]:
    """Plain words, and a tone. The cut-offs are Krippendorff's: 0.667 and 0.8."""
    alpha = figures.get("alpha")
    if not figures.get("products"):
        return "No second opinions yet", ""
    if alpha is None:
        return "Undefined: every answer was the same", ""
    if figures["products"] < ENOUGH:
        return f"Too few to tell ({figures['products']} of {ENOUGH})", ""
    if alpha >= 0.8:
        return "Clear", "good"
    return (
        ("Usable, but worth sharpening", "") if alpha >= 0.667 else ("Unclear: redefine it", "bad")
    )


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    measured = {cast.attribute.pk: agreement.measure(cast.votes) for cast in blind_votes()}
    for attribute in sorted(index.current().attributes, key=lambda attribute: attribute.key):
        if found := measured.get(attribute.pk):
            yield attribute.name, *(getattr(found, name) for name in EXPORT.header[1:])


EXPORT = ExportKind(
    "agreement",
    "how well taggers agree on each attribute",
    (
        "attribute",
        "products",
        "votes",
        "agreement",
        "alpha",
        "fleiss_kappa",
        "alpha_low",
        "alpha_high",
    ),
    _rows,
)
