"""What a tagger's page is told. It never gives away answers ahead of hers, or why she is asked."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from catalog.models import Photo, Product
from catalog.signals import TAXONOMY
from catalog.taxonomy import index
from stylespace.core import stamps
from stylespace.core.bulk import grouped
from stylespace.core.jobs.running import owed
from stylespace.core.models import User
from stylespace.core.rows import Rows
from stylespace.core.templatetags.pages import photo
from tagging.ballots import note_peek
from tagging.models import Ballot, Reason, Skip, Task, Vote
from tagging.queue.campaigns import JOB_NAME
from tagging.queue.needs import CATEGORY, Needs
from tagging.reports import taggers
from tagging.suggestions import showing


def taxonomy() -> dict[str, Any]:
    version, current = stamps.current(TAXONOMY), index.current()
    return {
        "version": version,
        "categories": [{"id": row.pk, "name": row.name} for row in current.categories],
        "attributes": [
            {
                "id": attribute.pk,
                **{
                    name: getattr(attribute, name)
                    for name in ("name", "kind", "definition", "version")
                },
                "categories": sorted(current.scope(attribute)),
                "only_if": current.triggers(attribute),
                "values": [
                    {
                        "id": value.pk,
                        **{
                            name: getattr(value, name)
                            for name in ("name", "definition", "synonyms")
                        },
                        "examples": [photo(digest, "tile") for digest in value.examples],
                    }
                    for value in current.values(attribute)
                ],
            }
            for attribute in current.asking_order
        ],
    }


def items(questions: Mapping[int, Mapping[int, int]]) -> list[dict[str, Any]]:
    """Takes the reason for each question, by product and attribute."""
    if not questions:
        return []
    products = {row.pk: row for row in Rows(Product, pk__in=questions).instances()}
    ready = Photo.objects.filter(product__in=questions, state=Photo.State.READY)
    digests, suggester = grouped(ready, "product", "digest"), showing.Suggester()
    return [
        {
            "id": pk,
            "sku": products[pk].sku,
            "title": str(products[pk]),
            "description": "\n".join(
                filter(None, [products[pk].description, products[pk].composition])
            ),
            "category": products[pk].category_id,
            "photos": [photo(digest, "large") for (digest,) in digests[pk]],
            "questions": [attribute for attribute in asked if attribute != CATEGORY],
            "suggestions": suggester.among(
                products[pk], [a for a, reason in asked.items() if reason == Reason.SUGGESTED]
            ),
        }
        for pk, asked in questions.items()
    ]


def chosen_item(product: Product, tagger: User) -> dict[str, Any]:
    """Every question, with her earlier answers and the suggestions that the queue would show."""
    current = index.current()
    reasons = {attribute.pk: Reason.CHOSEN for attribute in current.asking_order}
    for need in Needs([product.pk]).of(product.pk):
        if not need.blind and tagger.pk not in need.voters:
            reasons[need.attribute] = Reason.SUGGESTED
    [item] = items({product.pk: reasons})
    offered = {
        value.pk for attribute in current.asking_order for value in current.values(attribute)
    }
    item["answers"] = {
        vote.attribute_id: {"state": vote.get_state_display(), "values": vote.values}
        for vote in Vote.objects.filter(product=product, tagger=tagger, current=True, about=0)
        if offered.issuperset(vote.values)
    }
    return item


def _products(tagger: User, **when: Any) -> int:
    return Ballot.objects.filter(tagger=tagger, **when).aggregate(n=Sum("products"))["n"] or 0


def products_today(tagger: User) -> int:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    return _products(tagger, at__gte=midnight)


def progress(tagger: User) -> dict[str, Any]:
    """Where she differed is all that she is shown of others' answers, and ends her blindness."""
    differences = taggers.differences(tagger)
    note_peek(tagger, [difference.product.pk for difference in differences])
    right, asked = taggers.on_gold(tagger=tagger).get(tagger.pk, [0, 0])
    return {
        "today": products_today(tagger),
        "in_all": _products(tagger),
        "gold_right": right,
        "gold_asked": asked,
        "seconds": taggers.seconds_a_product(tagger=tagger),
        "differences": differences,
    }


def why_nothing(tagger: User) -> dict[str, int]:
    skipped = Skip.objects.filter(tagger=tagger, until__gt=timezone.now()).values("product")
    hers = Task.objects.exclude(voters__contains=f",{tagger.pk},")
    return {
        "preparing": owed().filter(name=JOB_NAME).count(),
        "skipped": hers.filter(product__in=skipped).values("product").distinct().count(),
        "for_others": Task.objects.exclude(product__in=skipped)
        .values("product")
        .distinct()
        .count(),
    }
