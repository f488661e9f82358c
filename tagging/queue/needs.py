"""Which of a product's questions need another vote, and why."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from catalog import tags
from catalog.browsing import listing
from catalog.models import Answer, Attribute, Product, Source, Tag
from catalog.tags import Given
from catalog.taxonomy import index
from stylespace.core.rows import Rows
from tagging.models import MEASURED, Reason, Vote
from tagging.queue import campaigns
from tagging.queue.campaigns import Reach

CATEGORY = 0  # Stands for “which category?” among attribute ids.
MOST_VOTES = 5
SAMPLE_SHARE = 0.05
SAMPLE_SIZE = 40  # Aimed at for each attribute, so that chance and “can't tell” still leave 30.


class Need(NamedTuple):
    campaign: int
    attribute: int
    reason: int
    voters: frozenset[int]  # Who may not be asked.
    in_scope: bool  # If not, it is asked only should the tagger correct the category.
    blind: bool = False  # It measures or checks taggers, so no suggestion may sway her.


class _Vote(NamedTuple):
    pk: int
    attribute: int
    tagger: int
    state: int
    about: int
    reason: int
    values: tuple[int, ...]


def draw(product: int) -> float:
    """A fixed random number from 0 to 1. The sample must not depend on what anyone answered."""
    return int.from_bytes(hashlib.blake2b(b"%d" % product, digest_size=4).digest()) / 2**32


class Needs:
    """Reads the state of up to a chunk of products. Only active ones need anything."""

    def __init__(self, products: Sequence[int]) -> None:
        self.taxonomy = index.current()
        self.campaigns = campaigns.everything(self.taxonomy)
        active = Rows(Product, pk__in=products, status=Product.Status.ACTIVE)
        self.categories = dict(active.values("pk", "category"))
        votes = Rows(Vote, product__in=products, current=True)
        self._votes = votes.grouped("product", *_Vote._fields)
        answers = Rows(Answer, product__in=products)
        self._answers = answers.grouped("product", "attribute", "source", *Given._fields)
        self._tags = Rows(Tag, product__in=products).grouped("product", "value", "source")
        self._shop, self._sample_share = cache(listing.current), cache(self._work_out_share)

    def of(self, product: int) -> Iterator[Need]:
        if product not in self.categories:
            return
        taxonomy, category = self.taxonomy, self.categories[product]
        covering = [reach for reach in self.campaigns if reach.covers(product, category)]
        votes = defaultdict(list)
        for vote in map(_Vote._make, self._votes[product]):
            if not taxonomy.is_void(vote.values):
                votes[taxonomy.attribute(vote.attribute).pk].append(vote)
        retags = {
            attribute.pk: reach
            for reach in reversed(covering)
            if reach.campaign.cause_id
            for attribute in reach.attributes
        }
        settled, imported, doubted = self._standing(product)
        accepted = {value for value, _ in self._tags[product]}
        for reach in (reach for reach in covering if not reach.campaign.paused):
            if category is None and reach.asks_category:
                yield Need(reach.campaign.pk, CATEGORY, Reason.FIRST, frozenset(), True)
            found: dict[int | None, Need] = {}
            for attribute in reach.attributes:
                pk, retag = attribute.pk, retags.get(attribute.pk)
                if pk in settled or (
                    pk in imported and not (votes[pk] or reach.campaign.check_imported)
                ):
                    continue
                since = retag.campaign.after_vote if retag else 0
                fresh = [vote for vote in votes[pk] if vote.pk > since]
                reason = self._reason(product, attribute, reach, retag, fresh, pk in doubted)
                if reason is None:
                    continue
                voters = frozenset(vote.tagger for vote in fresh if not vote.about)
                in_scope = taxonomy.in_scope(attribute, category)
                if (triggers := taxonomy.triggers(attribute)) and accepted.isdisjoint(triggers):
                    # It can come up only beside the attribute that it depends on.
                    if (parent := found.get(taxonomy.all_values[triggers[0]].attribute_id)) is None:
                        continue
                    voters, in_scope = voters | parent.voters, in_scope and parent.in_scope
                blind = reason != Reason.FIRST or self._is_sampled(product, reach, attribute)
                found[pk] = Need(reach.campaign.pk, pk, reason, voters, in_scope, blind)
            yield from found.values()
            if reach.campaign.overlap:  # Its fixed number of votes goes for older campaigns too.
                settled |= {attribute.pk for attribute in reach.attributes}

    def _standing(self, product: int) -> tuple[set[int], set[int], set[int]]:
        """The attributes that a reviewer settled, that need no first vote, and those in doubt."""
        taxonomy, answers = self.taxonomy, self._answers[product]
        winners = tags.winning(taxonomy, (answer[:3] for answer in answers))
        settled = {
            pk
            for pk, (source, values) in winners.items()
            if source == Source.REVIEWER and not taxonomy.is_outdated(values)
        }
        imported = {
            taxonomy.all_values[value].attribute_id
            for value, source in self._tags[product]
            if source == Source.IMPORT and not taxonomy.awaits_retag([value])
        }
        imported |= {
            pk
            for pk, (source, values) in winners.items()
            if source == Source.EXTRACTION and not taxonomy.is_outdated(values)
        }
        doubted = {a[0] for a in answers if Given(*a[2:]).doubtful}
        return settled, imported, doubted

    def _reason(
        self,
        product: int,
        attribute: Attribute,
        reach: Reach,
        retag: Reach | None,
        fresh: list[_Vote],
        doubted: bool,
    ) -> Reason | None:
        whole = [vote for vote in fresh if not vote.about]
        if not whole and retag:
            by_grid = any(vote.about == retag.campaign.cause_id for vote in fresh)
            return None if by_grid and not retag.campaign.replaces_id else Reason.RETAG
        if not whole:
            return Reason.FIRST
        if reach.campaign.overlap:
            again = Reason.RETAG if retag else Reason.SAMPLE
            return again if len(whole) < reach.campaign.overlap else None
        alone = len(whole) == 1
        if alone and whole[0].reason in MEASURED and self._is_sampled(product, reach, attribute):
            return Reason.SAMPLE
        if (doubted and len(whole) < MOST_VOTES) or (alone and whole[0].state == Vote.State.UNSURE):
            return Reason.DOUBT
        return None

    def may_be_blind(self, product: int, attribute: Attribute) -> bool:
        reaches = (r for r in self.campaigns if attribute in r.attributes and not r.campaign.paused)
        return any(self._is_sampled(product, reach, attribute) for reach in reaches)

    def _is_sampled(self, product: int, reach: Reach, attribute: Attribute) -> bool:
        """Whether it will be put to a second tagger whatever the first says."""
        if reach.campaign.overlap:
            return reach.campaign.overlap > 1
        return draw(product) < self._sample_share(reach, attribute)

    def _work_out_share(self, reach: Reach, attribute: Attribute) -> float:
        count = reach.size(self._shop(), self.taxonomy.scope(attribute))
        if attribute.parent_id:  # Only some of them will meet its condition.
            count //= 2
        return max(SAMPLE_SHARE, SAMPLE_SIZE / max(count, 1))
