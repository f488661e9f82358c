"""What waits for a reviewer, and her decisions, which stand."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from catalog import tags
from catalog.models import Answer, Attribute, Product, Source
from catalog.tags import Given, Question
from catalog.taxonomy import index
from stylespace.core.bulk import grouped
from stylespace.core.errors import Refused, Stale
from stylespace.core.fields import Ids
from stylespace.core.models import User
from stylespace.core.turns import take_turn
from tagging import refitting
from tagging.models import Flag, Gold, Ruling
from tagging.queue import planning


def waiting() -> list[Question]:
    """Flagged questions, then disputed ones an attribute at a time."""
    taxonomy = index.current()
    reviewed = Answer.objects.filter(product=OuterRef("product"), source=Source.REVIEWER)
    # As a join, SQLite would start from the products and pass over the index of disputes.
    active = Product.objects.filter(pk=OuterRef("product"), status=Product.Status.ACTIVE)
    disputed = Answer.objects.filter(Exists(active), disputed=True)
    disputed = disputed.filter(~Exists(reviewed.filter(attribute=OuterRef("attribute"))))
    merged = [pk for pk, attribute in taxonomy.all_attributes.items() if attribute.merged_into_id]

    def questions(rows: QuerySet[Any]) -> dict[Question, None]:
        now = (
            (product, taxonomy.attribute(pk))
            for product, pk in rows.values_list("product", "attribute")
        )
        return {
            (product, attribute.pk): None for product, attribute in now if not attribute.retired
        }

    settled = questions(Answer.objects.filter(attribute__in=merged, source=Source.REVIEWER))
    open_ones = (
        q for q in questions(disputed.order_by("attribute", "product")) if q not in settled
    )
    return list(
        questions(Flag.objects.filter(settled_by=None).order_by("pk")) | dict.fromkeys(open_ones)
    )


def known_answers(products: Any) -> dict[int, dict[int, Ids]]:
    """Reviewers' answers by product and attribute, less those that a change has outdated."""
    taxonomy = index.current()
    answers = Answer.objects.filter(product__in=products, source=Source.REVIEWER).order_by(
        "product"
    )
    return {
        product: {
            attribute: taxonomy.resolved(values)
            for attribute, (_, values) in tags.winning(taxonomy, own).items()
            if not taxonomy.is_outdated(values)
        }
        for product, own in grouped(answers, "product", "attribute", "source", "values").items()
    }


def flag(product: Product, attribute: Attribute, user: User, note: str) -> None:
    Flag.objects.get_or_create(
        product=product, attribute=attribute, user=user, note=note, settled_by=None
    )


def last_ruling(question: Question) -> Ruling | None:
    return Ruling.objects.filter(product=question[0], attribute=question[1]).order_by("pk").last()


@transaction.atomic
def rule(
    product: int,
    attribute: Attribute,
    values: Iterable[int] | None,
    user: User,
    seen: int | None = None,
) -> Ruling:
    """None hands it back to the taggers. `seen` is the last ruling that the reviewer knew of."""
    take_turn()
    if seen is not None and seen != getattr(last_ruling((product, attribute.pk)), "pk", 0):
        raise Stale
    taxonomy = index.current()
    ids = None if values is None else tuple(sorted(set(values)))
    owners = taxonomy.merged_with(attribute.pk)
    known = (
        taxonomy.value(v.pk).pk for pk in owners for v in taxonomy.values_by_attribute.get(pk, ())
    )
    own = {v.pk for pk in owners for v in taxonomy.values_by_attribute.get(pk, ())}.union(known)
    if not own.issuperset(ids or ()):
        raise Refused(f"That is not a value of {attribute}.")
    if ids and len(ids) > 1 and attribute.kind != Attribute.Kind.SEVERAL:
        raise Refused(f"{attribute} takes one value.")
    if ids is None:
        tags.set_answers(Source.REVIEWER, {(product, pk): None for pk in owners})
    ruling = Ruling.objects.create(
        product_id=product,
        attribute=attribute,
        values=ids or (),
        handed_back=ids is None,
        user=user,
    )
    Flag.objects.filter(product=product, attribute__in=owners, settled_by=None).update(
        settled_by=ruling
    )
    _apply(product, attribute.pk, ids)
    return ruling


@transaction.atomic
def undo(ruling: Ruling) -> None:
    question = (ruling.product_id, ruling.attribute_id)
    take_turn()
    if last_ruling(question) != ruling:
        raise Refused("This has been decided again since.")
    ruling.delete()
    before = last_ruling(question)
    _apply(*question, before.values if before and not before.handed_back else None)


def _apply(product: int, attribute: int, values: Ids | None) -> None:
    tags.set_answers(
        Source.REVIEWER, {(product, attribute): None if values is None else Given(values)}
    )
    planning.plan([product])
    refitting.ask([attribute])


@transaction.atomic
def set_gold(product: Product, gold: bool, user: User) -> None:
    """Making a product gold confirms its undisputed answers as the known ones."""
    if not gold:
        Gold.objects.filter(product=product).delete()
        return
    taxonomy, answers = index.current(), product.answers.filter(disputed=False)
    winners = tags.winning(taxonomy, answers.values_list("attribute", "source", "values"))
    if not winners:
        raise Refused("Tag this piece first: its answers become the known ones.")
    for attribute, (source, values) in winners.items():
        if source != Source.REVIEWER:
            rule(product.pk, taxonomy.attribute(attribute), values, user)
    Gold.objects.get_or_create(product=product)
