"""A member's profile, as it is written in files and forms, and her right to her data."""

import re
from collections.abc import Iterable
from typing import Any

from django.db import IntegrityError, transaction

from catalog.products import plain_size
from catalog.taxonomy.index import Taxonomy
from recommender.boards import photos
from recommender.boxes import boxes, drafting
from recommender.experiments import assigning
from recommender.models import Box, BoxItem, Event, Member
from recommender.space import jobs
from stylespace.core.errors import Refused, fingerprint
from stylespace.core.jobs.asking import want
from stylespace.core.models import Import, Job
from stylespace.core.names import name_key
from stylespace.core.scrubbing import scrub
from stylespace.core.turns import take_turn

Pairs = Iterable[tuple[str, str]]
CATEGORY = "Category"
_BOOKKEEPING = ("last_box_day", "claimed_by", "claimed_at", "claimed_until")
EDITABLE = (
    "code",
    "name",
    "status",
    "interval",
    "budget",
    "sizes",
    "excluded_categories",
    "excluded_values",
)


def read_sizes(pairs: Pairs, taxonomy: Taxonomy) -> dict[str, list[str]]:
    """From (category, size) pairs."""
    sizes: dict[str, set[str]] = {}
    for name, size in pairs:
        if not (category := taxonomy.find_category(name)):
            raise Refused(
                f"No category is called “{name}”." if name else "Write each size as “Rings: 7”."
            )
        for one in filter(None, re.split(r"\s*,(?!(?:5|25|75)\b)\s*", size)):  # “7,5” is one size.
            sizes.setdefault(str(category.pk), set()).add(plain_size(one))
    return {pk: sorted(own) for pk, own in sizes.items()}


def read_exclusions(pairs: Pairs, taxonomy: Taxonomy) -> dict[str, tuple[int, ...]]:
    """From (attribute, value) pairs. An unknown name is refused: it would exclude nothing."""
    categories, values = set(), set()
    for owner, name in pairs:
        attribute = taxonomy.find_attribute(owner)
        if name_key(owner) in ("", name_key(CATEGORY)) and (
            category := taxonomy.find_category(name)
        ):
            categories.add(category.pk)
        elif attribute and (value := taxonomy.find_value(attribute, name)):
            values.add(value.pk)
        elif attribute or name_key(owner) == name_key(CATEGORY):
            raise Refused(
                f"No {f'value of {attribute}' if attribute else 'category'} is called “{name}”."
            )
        elif owner:
            raise Refused(f"“{owner}” is neither “{CATEGORY}” nor the name of an attribute.")
        else:  # Only a file can leave out the first of a pair.
            raise Refused(f"“{name}” is neither a category nor a tag such as “Metal: Brass”.")
    return {
        "excluded_categories": tuple(sorted(categories)),
        "excluded_values": tuple(sorted(values)),
    }


def sizes_of(member: Member, taxonomy: Taxonomy) -> list[tuple[str, str]]:
    return sorted(
        {
            (taxonomy.category(int(pk)).name, size)
            for pk, own in member.sizes.items()
            for size in own
        }
    )


def exclusions_of(member: Member, taxonomy: Taxonomy) -> list[tuple[str, str]]:
    categories = {(CATEGORY, taxonomy.category(pk).name) for pk in member.excluded_categories}
    return sorted(
        categories
        | {(v.attribute.name, v.name) for v in map(taxonomy.value, member.excluded_values)}
    )


def seen(member: Member) -> str:
    """Changes with her profile, so that one edit cannot silently undo another."""
    return fingerprint(member, without=_BOOKKEEPING)


def save(member: Member, **fields: Any) -> Member:
    """Pausing or cancelling her lets go of a box that has not left yet."""
    for name, value in fields.items():
        setattr(member, name, value)
    try:
        with transaction.atomic():
            take_turn()
            member.save(update_fields=[*EDITABLE, "search"] if member.pk else None)
            boxes.cancel_for_inactive([member.pk])
    except IntegrityError:
        raise Refused(f"Another member has the id {member.code}.") from None
    return member


def everything_about(member: Member, taxonomy: Taxonomy) -> dict[str, Any]:
    items = BoxItem.objects.filter(box__member=member).order_by("pk")
    events = (
        Event._base_manager.filter(member=member).select_related("product").order_by("at", "pk")
    )
    return {
        "member": {name: getattr(member, name) for name in EDITABLE[:5]},
        "sizes": sizes_of(member, taxonomy),
        "exclusions": exclusions_of(member, taxonomy),
        "events": [
            {
                "sku": e.product.sku,
                "kind": e.get_kind_display(),
                "at": e.at,
                "corrected": e.superseded,
            }
            for e in events
        ],
        "comments": list(member.comments.values("kind", "product__sku", "text", "rating", "at")),
        "notes": list(member.notes.values("text", "at")),
        "boxes": list(
            member.boxes.values("id", "state", "note", "created_at", "shipped_at", "closed_at")
        ),
        "pieces": list(items.values("box", "product__sku", "size", "price", "reaction", "outcome")),
        "recommended": list(member.showings.values("at", "strategy", "products")),
        "board": photos.everything_about(member),
        "experiments": assigning.everything_about(member),
    }


@transaction.atomic
def erase(member: Member) -> None:
    take_turn()
    if box := boxes.open_box(member):
        if box.state == Box.State.SHIPPED:
            raise Refused(
                "She still has a box. Close it first, so that its pieces are accounted for."
            )
        boxes.cancel(box, None)
    Job.objects.filter(name=drafting.JOB.name, outcome__contains=str(member)).update(outcome="")
    for entry in Import.objects.filter(kind="members").exclude(report={}):
        entry.report["changes"] = [
            c for c in entry.report.get("changes", ()) if c[0] != member.code
        ]
        entry.save(update_fields=["report"])
    member.delete()
    transaction.on_commit(scrub, robust=True)
    want(jobs.BEHAVIOUR)
