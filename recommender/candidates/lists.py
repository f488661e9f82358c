"""Members' candidates, each with its reason. Her events and the stock are read live."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from catalog.browsing.listing import padded
from catalog.models import Product
from catalog.taxonomy import index
from recommender.boards.seeds import led_by, pins_of, with_pins
from recommender.engine.history import PINNED, Kind
from recommender.engine.ranking.inputs import Events
from recommender.engine.ranking.ranker import Lists
from recommender.engine.ranking.reasons import Reason
from recommender.engine.ranking.strategies import Strategy
from recommender.experiments.assigning import arms_of
from recommender.experiments.models import Arm
from recommender.members.events import as_arrays
from recommender.members.fit import Fit
from recommender.models import OPEN, BoxItem, Event, Member
from recommender.space import snapshot
from recommender.space.snapshot import Snapshot
from recommender.space.wording import Likeness
from recommender.steering.tiers import steered
from stylespace.core.bulk import chunks

COUNT = 40
AUTO = "auto"
STRATEGIES = (AUTO, *(strategy.value for strategy in Strategy))
_REACTIONS: dict[int, str] = {
    Kind.VIEWED: "she looked at",
    Kind.WISHLISTED: "on her wish list",
    Kind.RECEIVED: "she had",
    Kind.LIKED: "she liked",
    Kind.LOVED: "she loved",
    Kind.PURCHASED: "she bought",
    PINNED: "that matches her board",
}
_REASONS: dict[int, str] = {
    Reason.VARIETY: "Something different, to learn her taste",
    Reason.SIMILAR_TAGS: "Like {seed}",
    Reason.SIMILAR_TEXT: "Described much like {seed}",
    Reason.SAME_MEMBERS: "Someone else who was drawn to {seed} was drawn to this",
    Reason.SEVERAL_SEEDS: "Other members link it to several of her picks, such as {seed}",
    Reason.POPULAR: "Among the shop's most wanted",
    Reason.TRENDING: "Catching on with other members",
    Reason.NEW: "New in the shop",
    Reason.VIEWED: "She has looked at it",
}


class Candidate(NamedTuple):
    product: int
    score: float
    reason: str
    strategy: str


def settled(arm: Arm | None, strategy: str, adventure: float) -> tuple[str, float]:
    """A member's arm overrides the strategy and adventure that were asked for."""
    if arm is None:
        return strategy, adventure
    return arm.strategy, adventure if arm.adventure is None else arm.adventure


def candidates_for(
    members: Sequence[Member],
    count: int = COUNT,
    strategy: str = AUTO,
    adventure: float = 0,
    among: np.ndarray | None = None,
) -> list[list[Candidate]]:
    """For a few hundred members at most, each by her arm if she is in an experiment."""
    arms, groups = arms_of(members), defaultdict(list)
    for member in members:
        groups[settled(arms.get(member.pk), strategy, adventure)].append(member)
    lists = {
        member.pk: hers
        for (named, bold), alike in groups.items()
        for member, hers in zip(alike, ranked_by(alike, count, named, bold, among), strict=True)
    }
    return [lists[member.pk] for member in members]


def ranked_by(
    members: Sequence[Member],
    count: int,
    strategy: str,
    adventure: float = 0,
    among: np.ndarray | None = None,
) -> list[list[Candidate]]:
    """Whatever experiment they are in."""
    events, space = as_arrays(Event.objects.filter(member__in=members)), snapshot.current()
    fits = Fit.of_each(members, index.current())
    return ranked(space, events, fits, count, strategy, adventure, among)


def ranked(
    space: Snapshot,
    events: Events,
    fits: Sequence[Fit],
    count: int,
    strategy: str,
    adventure: float,
    among: np.ndarray | None,
) -> list[list[Candidate]]:
    """From what has been read already. Their profiles bind the lists, and so does `among`."""
    ids, shelf = [fit.member.pk for fit in fits], space.listing.shelf()
    if among is not None:
        shelf &= padded(among, len(shelf))
    allowed = np.array([fit.mask(shelf) for fit in fits])
    unsent = BoxItem.objects.filter(box__member__in=ids, box__state__in=OPEN)
    for member, product in unsent.values_list("box__member", "product"):
        allowed[ids.index(member), product : product + 1] = False
    chosen = space.auto if strategy == AUTO else strategy
    pins = pins_of(events, ids)
    events = with_pins(events, pins)
    asked = {fit.member.pk: fit.asked for fit in fits if fit.asked}

    def rank(places: np.ndarray, masks: np.ndarray) -> Lists:
        some = np.array(ids)[places]
        found = space.ranker.recommend(events, some, chosen, count, adventure, masks)
        return led_by(pins, found, some.tolist(), masks)

    lists = steered(rank, allowed, {at: asked[pk] for at, pk in enumerate(ids) if pk in asked})
    likeness, titles = Likeness(space, fits[0].taxonomy), {}
    for chunk in chunks(np.unique(lists.seeds[lists.seeds >= 0]).tolist()):
        named = Product.objects.filter(pk__in=chunk).values_list("pk", "title", "sku")
        titles.update({pk: title or sku for pk, title, sku in named})

    @cache
    def reason(why: int, seed: int, reaction: int, like: int) -> str:
        if why == Reason.VIEWED and reaction == PINNED:
            return "The closest match to a piece on her board"
        named = f"the {titles[seed]} {_REACTIONS[reaction]}" if seed >= 0 else ""
        shared = likeness.between(seed, like) if like else ""
        if like and not likeness.goes_beyond_category(seed, like):
            return f"The same kind of piece as {named}" if shared else f"Like {named}"
        return _REASONS[why].format(seed=named) + (shared and f": {shared}")

    def candidate(member: int, row: int, score: float, why: int, *seed: int) -> Candidate:
        said = reason(why, *seed, row * (why == Reason.SIMILAR_TAGS))
        if member in asked and (wishes := asked[member].about(row, denied=False)):
            said = f"She asked for {' and '.join(wishes)}. {said}"
        return Candidate(row, score, said, chosen)

    return [
        [candidate(member, *found) for found in zip(*hers, strict=True) if found[0] >= 0]
        for member, *hers in zip(ids, *(part.tolist() for part in lists), strict=True)
    ]
