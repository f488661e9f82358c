"""Taggers' proposals for the taxonomy, grouped, and the backfill that accepting one starts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from catalog.models import Answer, Attribute, Product, Source, Value
from catalog.taxonomy import editing, index
from stylespace.core.errors import Refused, Stale
from stylespace.core.models import User
from stylespace.core.names import tidy, words
from tagging import review
from tagging.models import Campaign, Proposal, Vote
from tagging.queue import campaigns

Kind = Proposal.Kind


@dataclass
class Group:
    kind: str
    attribute: Attribute | None
    proposals: list[Proposal]

    @property
    def first(self) -> Proposal:
        return self.proposals[0]

    @property
    def taggers(self) -> list[str]:
        return sorted({proposal.tagger.username for proposal in self.proposals})

    @property
    def products(self) -> list[Product]:
        return list(dict.fromkeys(p.product for p in self.proposals if p.product))

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(proposal.note for proposal in self.proposals if proposal.note))


def propose(
    tagger: User,
    key: str,
    kind: str,
    attribute: Attribute | None = None,
    name: str = "",
    note: str = "",
    product: Product | None = None,
) -> None:
    if kind != Kind.ATTRIBUTE and attribute is None:
        raise Refused("Say which attribute this is about.")
    if kind != Kind.UNCLEAR and not tidy(name):
        raise Refused("Give it a name.")
    about = None if kind == Kind.ATTRIBUTE else attribute
    said = {"kind": kind, "attribute": about, "name": tidy(name), "note": note, "product": product}
    Proposal.objects.get_or_create(tagger=tagger, key=key, defaults=said)


def open_groups() -> list[Group]:
    """The most proposed first. “Tassel” and “tassels” are one proposal."""
    taxonomy, groups = index.current(), defaultdict(list)
    for proposal in (
        Proposal.objects.filter(accepted=None).select_related("tagger", "product").order_by("pk")
    ):
        attribute = taxonomy.attribute(proposal.attribute_id) if proposal.attribute_id else None
        name = (
            "" if proposal.kind == Kind.UNCLEAR else "".join(words(proposal.name)) or proposal.name
        )
        groups[proposal.kind, attribute, name.removesuffix("s")].append(proposal)
    found = [Group(kind, attribute, same) for (kind, attribute, _), same in groups.items()]
    return sorted(found, key=lambda group: -len(group.proposals))


def close(group: Group, accepted: bool = False) -> None:
    """Declines it. An unclear definition counts as dealt with."""
    still_open = Proposal.objects.filter(pk__in=[p.pk for p in group.proposals], accepted=None)
    if not still_open.update(accepted=accepted or group.kind == Kind.UNCLEAR):
        raise Stale


@transaction.atomic
def accept(group: Group, user: User, **fields: Any) -> Campaign | None:
    """Adds the value or the attribute, and starts its backfill."""
    close(group, accepted=True)
    if group.attribute:
        value = editing.add_value(group.attribute, user=user, **fields)
        return backfill_value(value, user, [product.pk for product in group.products])
    attribute = editing.add_attribute(user=user, **fields)
    if not index.current().values(attribute):
        raise Refused("List its values, so that taggers have something to choose from.")
    return campaigns.start_backfill(attribute)


def backfill_value(value: Value, user: User, also: Sequence[int] = ()) -> Campaign | None:
    """Asks again wherever the answer could have been this value, had it existed."""
    attribute = value.attribute
    answers = Answer.objects.filter(attribute=attribute)
    if attribute.kind != Attribute.Kind.SEVERAL:
        answers = answers.filter(values=())
    for answer in answers.filter(source=Source.REVIEWER).select_related("product"):
        review.flag(answer.product, attribute, user, f"{value} has been added.")
    unsure = Vote.objects.filter(attribute=attribute, current=True, state=Vote.State.UNSURE)
    products = {
        *also,
        *answers.values_list("product", flat=True),
        *unsure.values_list("product", flat=True),
    }
    return campaigns.start_retag(f"Backfill {editing.full_name(value)}", value, sorted(products))
