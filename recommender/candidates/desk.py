"""The pieces that the desk lists for a member: her candidates, a search, or “more like this”."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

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


def picking(member: Member, stylist: User, box: Box | None, items: list[BoxItem]) -> dict[str, Any]:
    """What a page needs to know before it offers to add a piece to her box."""
    taken = member.claimant and member.claimant != stylist
    drafting = not box or box.state == Box.State.DRAFT
    return {
        "taken": taken,
        "boxed": [item.product_id for item in items],
        "can_pick": member.status == Member.Status.ACTIVE and not taken and drafting,
    }


class Desk:
    """Reads her events, her request, her arm and the snapshot once for a whole page."""

    def __init__(self, member: Member) -> None:
        # The events first, so that the snapshot knows every product that they name.
        self._events, self.space = events.as_arrays(member.events.all()), snapshot.current()
        self.fit, self.history = Fit(member, index.current()), events.history_in(self._events)
        self.recent = warnings.recent_pieces(member, self.history)

    @cached_property
    def arm(self) -> Arm | None:
        return arms_of([self.fit.member]).get(self.fit.member.pk)

    def candidates(
        self, strategy: str, adventure: float, among: np.ndarray | None = None
    ) -> list[Candidate]:
        how = settled(self.arm, strategy, adventure)
        return ranked(self.space, self._events, [self.fit], COUNT, *how, among)[0]

    def pieces(self, reasons: dict[int, str]) -> dict[int, Piece]:
        """These products, each checked against her profile and her past."""
        products = in_order(list(reasons))
        checks = self.fit.check(products)
        said = warnings.about(self.space, checks, self.history, self.recent)
        return {p.pk: Piece(p, checks[p.pk], said[p.pk], reasons[p.pk]) for p in products}

    def boxed(self, box: Box) -> list[tuple[BoxItem, Piece]]:
        """Judged by the variant that is in the box, whose own reservation is no objection."""
        objections = boxes.objections(box)
        pieces = self.pieces(dict.fromkeys((item.product_id for item in objections), ""))
        for item, said in objections.items():
            piece = pieces[item.product_id]
            piece.warnings = said + [w for w in piece.warnings if w not in piece.check.ruled_out]
        return [(item, pieces[item.product_id]) for item in objections]

    def like(self, product: Product, allowed: np.ndarray, count: int) -> dict[int, str]:
        allowed = allowed.copy()
        allowed[[pk for pk in self.history.had if pk < len(allowed)]] = False
        likeness = Likeness(self.space, self.fit.taxonomy)
        [near] = neighbours(self.space, [product.pk], count, allowed=allowed)
        return {pk: likeness.between(product.pk, pk).capitalize() for pk, _ in near}
