"""The pieces that the desk lists for a member: her candidates, a search, or “more like this”."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from catalog.browsing.listing import padded
from catalog.models import Product
from catalog.products import in_order
from catalog.taxonomy import index
from recommender.boxes import boxes, warnings
from recommender.candidates.lists import COUNT, Candidate, ranked, settled
from recommender.experiments.assigning import arms_of
from recommender.experiments.models import Arm
from recommender.members import events
from recommender.members.fit import Check, Fit
from recommender.models import Box, BoxItem, Member
from recommender.space import snapshot
from recommender.space.similar import neighbours
from recommender.space.wording import Likeness
from stylespace.core.models import User


@dataclass
class Piece:
    product: Product
    check: Check
    warnings: list[str]
    reason: str


class Desk:
    """Reads her events, box, request and arm, and the snapshot, once for a page and its panels."""

    def __init__(self, member: Member) -> None:
        # The events first, so that the snapshot knows every product that they name.
        self.events, self.space = events.as_arrays(member.events.all()), snapshot.current()
        self.fit, self.history = Fit(member, index.current()), events.history_in(self.events)
        self.member = member

    @cached_property
    def box(self) -> Box | None:
        return boxes.open_box(self.member)

    @cached_property
    def items(self) -> list[BoxItem]:
        return list(self.box.items.select_related("product", "variant")) if self.box else []

    @cached_property
    def welcome(self) -> np.ndarray:
        """What neither her profile nor her request rules out."""
        hers, asked = self.fit.mask(self.space.listing.active), self.fit.asked
        return hers & ~asked.ruled_out(len(hers)) if asked else hers

    @cached_property
    def shelf(self) -> np.ndarray:
        """Of that, what is in stock and she has not had."""
        shelf = self.welcome & self.space.listing.in_stock
        shelf[list(self.history.had)] = False
        return shelf

    def picking(self, stylist: User) -> dict[str, Any]:
        """What a page needs to know before it offers to add a piece to her box."""
        member = self.member
        taken = member.claimant and member.claimant != stylist
        drafting = not self.box or self.box.state == Box.State.DRAFT
        return {
            "member": member,
            "taken": taken,
            "boxed": [item.product_id for item in self.items],
            "can_pick": member.status == Member.Status.ACTIVE and not taken and drafting,
        }

    @cached_property
    def arm(self) -> Arm | None:
        return arms_of([self.member]).get(self.member.pk)

    def candidates(
        self, strategy: str, adventure: float, among: np.ndarray | None = None
    ) -> list[Candidate]:
        how = settled(self.arm, strategy, adventure)
        return ranked(self.space, self.events, [self.fit], COUNT, *how, among)[0]

    def blocking(self, among: np.ndarray) -> list[str]:
        """Each “no” of her request that keeps from her a piece which would suit her otherwise."""
        suited = self.fit.mask(self.space.listing.shelf()) & padded(among, len(self.shelf))
        suited[[*self.history.had, *self.history.disliked, *self.history.wished]] = False
        refusals = self.fit.asked.standing(denied=True) if self.fit.asked else []
        return [no.label for no in refusals if (suited & padded(no.pieces, len(suited))).any()]

    def pieces(self, reasons: dict[int, str]) -> dict[int, Piece]:
        """These products, each checked against her profile and her past."""
        return self._checked({product: reasons[product.pk] for product in in_order(list(reasons))})

    def _checked(self, reasons: dict[Product, str]) -> dict[int, Piece]:
        checks = self.fit.check(list(reasons))
        unsent = self.items if self.box and not self.box.shipped_at else []
        recent = warnings.recent_pieces(unsent, self.history)
        said = warnings.about(self.space, checks, self.history, recent)
        return {p.pk: Piece(p, checks[p.pk], said[p.pk], why) for p, why in reasons.items()}

    def boxed(self, items: list[BoxItem]) -> list[tuple[BoxItem, Piece]]:
        """Judged by the variant that is in the box, whose own reservation is no objection."""
        pieces = self._checked({item.product: "" for item in items})
        objections = self.fit.objections(items, {pk: p.check for pk, p in pieces.items()})
        for item in items:
            piece = pieces[item.product_id]
            others = [said for said in piece.warnings if said not in piece.check.ruled_out]
            piece.warnings = objections[item.pk] + others
        return [(item, pieces[item.product_id]) for item in items]

    def like(self, product: Product, allowed: np.ndarray, count: int) -> dict[int, str]:
        allowed = allowed.copy()
        allowed[[pk for pk in self.history.had if pk < len(allowed)]] = False
        likeness = Likeness(self.space, self.fit.taxonomy)
        [near] = neighbours(self.space, [product.pk], count, allowed=allowed)
        return {pk: likeness.between(product.pk, pk).capitalize() for pk, _ in near}
