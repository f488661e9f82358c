"""Turning a shop's free tags into real ones, when an admin says so."""

from collections.abc import Sequence

from django.db.models import Count, Q, QuerySet

from catalog import changes
from catalog.models import Attribute, Keyword
from catalog.tags import ProductKeyword
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core.models import User
from stylespace.core.names import name_key


def counted(containing: str = "") -> QuerySet[Keyword]:
    """Those that are used or mapped, the commonest first, each with its number of `uses`."""
    found = Keyword.objects.filter(key__contains=name_key(containing))
    found = found.annotate(uses=Count("products")).filter(Q(uses__gt=0) | Q(value__isnull=False))
    return found.order_by("-uses", "key")


def map_to(keywords: Sequence[Keyword], attribute: str, value: str, user: User | None) -> int:
    """With no `value`, each keyword becomes the value of its own name.

    Returns how many products now have keywords for more values than the attribute takes.
    """
    target = f"{attribute}: {value}" if value else attribute
    with changes.recording(user, f"Mapped {_listed(keywords)} to {target}") as edit:
        taxonomy = GrowingTaxonomy()
        owner = taxonomy.need_attribute(attribute, Attribute.Kind.SEVERAL)
        for keyword in keywords:
            edit.set(keyword, value=taxonomy.need_value(owner, value or keyword.name).pk)
        edit.retag(owner.pk)
    if owner.kind == Attribute.Kind.SEVERAL:
        return 0
    links = ProductKeyword.objects.filter(keyword__value__attribute=owner).values("product")
    offered = links.annotate(offered=Count("keyword__value", distinct=True))
    return sum(product["offered"] > 1 for product in offered)


def unmap(keywords: Sequence[Keyword], user: User | None) -> None:
    with changes.recording(user, f"Unmapped {_listed(keywords)}") as edit:
        for keyword in keywords:
            if keyword.value:
                edit.set(keyword, value=None)
                edit.retag(keyword.value.attribute_id)


def _listed(keywords: Sequence[Keyword]) -> str:
    more = f" and {len(keywords) - 5} more" if len(keywords) > 5 else ""
    return ", ".join(f"“{keyword.name}”" for keyword in keywords[:5]) + more
