"""A tagger's own record: how much, how fast, how right on gold, and where she differed."""

from collections import defaultdict
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Sum

from catalog import tags
from catalog.models import Answer, Attribute, Product, Source
from catalog.products import for_tiles
from catalog.taxonomy import index
from stylespace.core.bulk import grouped
from stylespace.core.models import User
from tagging import review
from tagging.models import Ballot, Gold, Reason, Vote


class Difference(NamedTuple):
    product: Product
    attribute: Attribute
    hers: str
    accepted: str
    source: str


def seconds_a_product(**whose: Any) -> float | None:
    """The median over the latest submissions, so that a coffee break does not count."""
    ballots = Ballot.objects.filter(products__gt=0, milliseconds__gt=0, **whose).order_by("-at")
    paces = [
        ms / count / 1000 for ms, count in ballots.values_list("milliseconds", "products")[:200]
    ]
    return median(paces) if paces else None


def on_gold(**whose: Any) -> dict[int, list[int]]:
    """For each tagger: gold answers that she got right, and all that she gave."""
    taxonomy, gold = index.current(), Gold.objects.values("product")
    known = review.known_answers(gold)
    votes = Vote.objects.filter(product__in=gold, reason=Reason.GOLD, **whose).order_by("pk")
    last = {
        row[:3]: row[3:]
        for row in votes.values_list("tagger", "product", "attribute", "state", "values")
    }
    scores: dict[int, list[int]] = defaultdict(lambda: [0, 0])
    for (tagger, product, attribute), (state, values) in last.items():
        right = known.get(product, {}).get(taxonomy.attribute(attribute).pk)
        if state in Vote.SURE and right is not None and not taxonomy.awaits_retag(values):
            scores[tagger][0] += taxonomy.resolved(values) == right
            scores[tagger][1] += 1
    return dict(scores)


def work_out() -> dict[int, dict[str, Any]]:
    gold = on_gold()
    products = dict(Ballot.objects.values_list("tagger").annotate(Sum("products")))
    return {
        tagger: {
            "votes": votes,
            "gold": gold.get(tagger),
            "pace": seconds_a_product(tagger=tagger) if tagger in products else None,
        }
        for tagger, votes in Vote.objects.filter(current=True)
        .values_list("tagger")
        .annotate(Count("pk"))
    }


def differences(tagger: User, most: int = 60) -> list[Difference]:
    """Her latest answers that the others, or a reviewer, decided otherwise."""
    same_question = Answer.objects.filter(
        product=OuterRef("product"), attribute=OuterRef("attribute")
    )
    other = same_question.filter(source__gte=Source.CONSENSUS).exclude(values=OuterRef("values"))
    hers = Vote.objects.filter(tagger=tagger, current=True, about=0, state__in=Vote.SURE)
    votes = list(hers.filter(Exists(other.filter(disputed=False))).order_by("-pk")[:most])
    taxonomy, ids = index.current(), {vote.product_id for vote in votes}
    answers = grouped(
        Answer.objects.filter(product__in=ids), "product", "attribute", "source", "values"
    )
    products, found = for_tiles(Product.objects.all()).in_bulk(ids), []
    for vote in votes:
        attribute = taxonomy.attribute(vote.attribute_id)
        source, values = tags.winning(taxonomy, answers[vote.product_id])[attribute.pk]
        if taxonomy.resolved(values) != taxonomy.resolved(vote.values):
            said, accepted = taxonomy.spelled(vote.values), taxonomy.spelled(values)
            by = "A reviewer" if source == Source.REVIEWER else "The other taggers"
            found.append(Difference(products[vote.product_id], attribute, said, accepted, by))
    return found
