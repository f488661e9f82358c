"""From each source's answers to the accepted tags."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from catalog import signals
from catalog.models import Answer, Attribute, Product, Source, Tag, Unsettled
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from stylespace.core import bulk
from stylespace.core.fields import Ids
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import QUICK, JobKind, Progress
from stylespace.core.rows import Rows
from stylespace.core.turns import take_turn

Question = tuple[int, int]  # A product and an attribute.
ProductKeyword = Product.keywords.through


class Given(NamedTuple):
    values: Ids
    confidence: float = 1.0
    disputed: bool = False
    doubtful: bool = False
    partial: bool = False


@transaction.atomic(savepoint=False)
def set_answers(source: Source, answers: Mapping[Question, Given | None]) -> None:
    """Replaces this source's answers (None withdraws one), and derives the tags again."""
    take_turn()
    by_product: dict[int, list[Question]] = defaultdict(list)
    for question in answers:
        by_product[question[0]].append(question)
    for products in bulk.chunks(sorted(by_product)):
        stored = Rows(Answer, product__in=products, source=source)
        rows = stored.values("pk", "product", "attribute")
        for chunk in bulk.chunks(row[0] for row in rows if row[1:] in answers):
            Rows(Answer, pk__in=chunk).delete()
        bulk.insert(
            Answer,
            ["product", "attribute", "source", *Given._fields],
            (
                (*question, source.value, *given)
                for product in products
                for question in by_product[product]
                if (given := answers[question]) is not None
            ),
        )
        settle(products)


def winning(
    taxonomy: Taxonomy, answers: Iterable[tuple[int, int, Ids]]
) -> dict[int, tuple[int, Ids]]:
    """Each attribute's source and values, from one product's (attribute, source, values) rows."""

    def precedence(answer: tuple[int, int, Ids]) -> tuple[bool, int, bool]:
        attribute, source, values = answer
        own = not taxonomy.all_attributes[attribute].merged_into_id
        return not taxonomy.is_outdated(values), source, own

    ranked = sorted(answers, key=precedence)
    return {taxonomy.attribute(pk).pk: (source, values) for pk, source, values in ranked}


def accept(
    taxonomy: Taxonomy, answers: Iterable[tuple[int, int, Ids]], keyword_values: Iterable[int]
) -> dict[int, int]:
    """One product's accepted values, and their sources."""
    winners = winning(taxonomy, answers)
    accepted: dict[int, int] = {}
    offered: dict[int, dict[int, int]] = defaultdict(dict)
    for asked, (source, values) in winners.items():
        for pk in taxonomy.live(values):
            home = taxonomy.all_values[pk].attribute_id
            (accepted if home == asked else offered[home])[pk] = source
    for pk in taxonomy.live(keyword_values):
        offered[taxonomy.all_values[pk].attribute_id].setdefault(pk, Source.IMPORT.value)
    # Mapped keywords, and values that have moved here from another attribute, add to an answer
    # that does not outrank them. Where one value is allowed and they offer two, neither is taken.
    for home, extras in offered.items():
        rank, own = winners.get(home, (0, ()))
        extras = {pk: source for pk, source in extras.items() if source >= rank}
        several = taxonomy.all_attributes[home].kind == Attribute.Kind.SEVERAL
        if rank == Source.EXTRACTION and max(extras.values()) > rank:
            accepted, own = {pk: accepted[pk] for pk in accepted.keys() - taxonomy.live(own)}, ()
        if rank != Source.REVIEWER and (several or (len(extras) == 1 and not taxonomy.live(own))):
            accepted = extras | accepted
    # One tagger's stone colour must not outlive the verdict that there is no stone.
    unchecked = (Source.CONSENSUS, Source.EXTRACTION)
    for attribute in taxonomy.asking_order:
        source, values = winners.get(attribute.pk, (0, ()))
        triggers = taxonomy.triggers(attribute) if source in unchecked else None
        if triggers and attribute.parent_id in winners and accepted.keys().isdisjoint(triggers):
            accepted = {pk: accepted[pk] for pk in accepted.keys() - taxonomy.live(values)}
    return accepted


def settle(products: Sequence[int]) -> None:
    """Derives the tags of up to a chunk of products, inside the caller's transaction."""
    answers = Rows(Answer, product__in=products).grouped("product", "attribute", "source", "values")
    mapped = defaultdict(list)
    keywords = ProductKeyword.objects.filter(product__in=products, keyword__value__isnull=False)
    for product, value in keywords.values_list("product", "keyword__value"):
        mapped[product].append(value)
    taxonomy = index.current()
    wanted = {
        (product, value, source)
        for product in products
        for value, source in accept(taxonomy, answers[product], mapped[product]).items()
    }
    tags = Rows(Tag, product__in=products).values("pk", "product", "value", "source")
    stored = {row[1:]: row[0] for row in tags}
    for chunk in bulk.chunks(pk for tag, pk in stored.items() if tag not in wanted):
        Rows(Tag, pk__in=chunk).delete()
    bulk.insert(Tag, ["product", "value", "source"], sorted(wanted - stored.keys()))
    if differing := {tag[:2] for tag in wanted} ^ {tag[:2] for tag in stored}:
        signals.tags_changed({product for product, _ in differing})


def settle_attributes(attributes: Collection[int], keywords: Collection[int] = ()) -> None:
    """After a change to the taxonomy: the first chunk at once, and the rest in a job."""
    origins = index.current().origins(attributes)
    answered = Answer.objects.filter(attribute__in=origins).values_list("product", flat=True)
    by_keyword = ProductKeyword.objects.filter(
        Q(keyword__in=keywords) | Q(keyword__value__attribute__in=origins)
    )
    tagged = Tag.objects.filter(value__attribute__in=origins).values_list("product", flat=True)
    products = sorted({*answered, *tagged, *by_keyword.values_list("product", flat=True)})
    now, later = products[: bulk.CHUNK], products[bulk.CHUNK :]
    settle(now)
    if later:
        bulk.insert(Unsettled, ["product"], ((pk,) for pk in later))
        want(JOB.name)


def _settle_the_rest(progress: Progress) -> str:
    done, total = 0, Unsettled.objects.count()
    waiting = Unsettled.objects.values_list("pk", flat=True)
    for products in bulk.paced(iter(lambda: list(waiting[:500]), [])):
        with transaction.atomic():
            take_turn()
            Unsettled.objects.filter(pk__in=products).delete()
            settle(products)
        done += len(products)
        progress(done, max(done, total))
    return f"{done:,} products."


JOB = JobKind("tags", "Tags after a taxonomy change", QUICK, _settle_the_rest)
