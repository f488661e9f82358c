"""From votes to consensus answers, with each tagger weighed by her measured reliability."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import starmap

import numpy as np

from catalog import tags
from catalog.models import Answer, Attribute, Source
from catalog.tags import Given, Question
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from stylespace.core import bulk
from stylespace.core.stamps import kept
from tagging import counting
from tagging.counting import Cast
from tagging.models import Campaign, Fit
from tagging.queue import campaigns
from tagging.statistics.consensus import Reliability, decide

FITS = "fits"


def _load_reliabilities() -> dict[int, Reliability]:
    stored = Fit.objects.values_list("attribute", "reliability")
    return {attribute: Reliability.from_json(learned) for attribute, learned in stored}


_reliabilities = kept(FITS, _load_reliabilities)


def update(questions: Collection[Question]) -> None:
    """Derives these answers again, in a transaction that has taken its turn."""
    taxonomy = index.current()
    answers: dict[Question, Given | None] = dict.fromkeys(questions)
    answers |= {(product, taxonomy.attribute(pk).pk): None for product, pk in questions}
    products, attributes = {product for product, _ in answers}, {pk for _, pk in answers}
    retags, learned = campaigns.retags(taxonomy), _reliabilities()
    for cast in counting.of_products(products, attributes, taxonomy):
        for product, given in derive(
            cast, taxonomy, retags, learned.get(cast.attribute.pk)
        ).items():
            if (product, cast.attribute.pk) in answers:
                answers[product, cast.attribute.pk] = given
    tags.set_answers(Source.CONSENSUS, answers)


def counted(cast: Cast, taxonomy: Taxonomy, retags: Iterable[Campaign]) -> Cast:
    """The whole votes, less those that a re-tag replaced or that name only retired values."""
    void = [label for label, answer in enumerate(cast.votes.sets) if taxonomy.is_void(answer)]
    if void or cast.about.any():
        cast = cast.take((cast.about == 0) & ~np.isin(cast.votes.labels, void))
    for retag in retags:
        if cast.attribute.pk not in retag.attributes:
            continue
        products = cast.votes.products
        fresh = np.isin(products, retag.products) & (cast.ids > retag.after_vote)
        cast = cast.take(fresh | ~np.isin(products, products[fresh]))
    return cast


def derive(
    cast: Cast, taxonomy: Taxonomy, retags: Iterable[Campaign], learned: Reliability | None
) -> dict[int, Given]:
    whole = counted(cast, taxonomy, retags)
    found = decide(whole.votes, learned or Reliability())
    columns = (found.confidence.round(4), found.disputed, found.doubtful)
    figures = zip(found.answers, *(column.tolist() for column in columns), strict=True)
    answers = dict(zip(found.products.tolist(), starmap(Given, figures), strict=True))
    if cast.about.any() and cast.attribute.kind == Attribute.Kind.SEVERAL:
        _add_grid_votes(answers, cast.take(cast.about > 0), whole, taxonomy)
    return answers


def _rows(cast: Cast) -> Iterable[tuple[int, int, int, int, tuple[int, ...]]]:
    votes = cast.votes
    columns = (votes.products, cast.ids, votes.taggers, cast.about)
    answers = (votes.sets[label] for label in votes.labels.tolist())
    return zip(*(column.tolist() for column in columns), answers, strict=True)


def _add_grid_votes(answers: dict[int, Given], grid: Cast, whole: Cast, taxonomy: Taxonomy) -> None:
    """A vote about one value decides that value by plain majority, and leaves the rest alone.

    An earlier whole vote that lacks the value is not a no: the value may not have existed yet.
    """
    stances: dict[Question, list[tuple[int, int, bool]]] = defaultdict(list)
    for product, pk, tagger, about, values in _rows(grid):
        stances[product, taxonomy.value(about).pk].append((pk, tagger, bool(values)))
    whole_votes = defaultdict(list)
    for product, pk, tagger, _, values in _rows(
        whole.take(np.isin(whole.votes.products, grid.votes.products))
    ):
        whole_votes[product].append((pk, tagger, values))
    imported: dict[int, tuple[int, ...]] = {}
    for chunk in bulk.chunks({product for product, _ in stances} - answers.keys()):
        stored = Answer.objects.filter(
            product__in=chunk, attribute=grid.attribute, source=Source.IMPORT
        )
        imported.update(stored.values_list("product", "values"))
    for (product, value), said in stances.items():
        asked_at = min(said)[0]
        said += [
            (pk, tagger, value in values)
            for pk, tagger, values in whole_votes[product]
            if value in values or pk > asked_at
        ]
        latest = list({tagger: yes for _, tagger, yes in sorted(said)}.values())
        share = sum(latest) / len(latest)
        has_it = share > 0.5 or (share == 0.5 and max(said)[2])
        before = answers.get(product) or Given(
            taxonomy.resolved(imported.get(product, ())), partial=product not in imported
        )
        values = tuple(sorted({*before.values, value} if has_it else set(before.values) - {value}))
        if product in answers or values != before.values or share == 0.5:
            confidence = min(before.confidence, max(share, 1 - share))
            disputed = before.disputed or share == 0.5
            answers[product] = before._replace(
                values=values, confidence=confidence, disputed=disputed
            )
