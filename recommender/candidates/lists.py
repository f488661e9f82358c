"""Members' candidates, each with its reason. Her events and the stock are read live."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from catalog.models import Product
from recommender.engine.history import Kind
from recommender.engine.ranking.reasons import Reason
from recommender.engine.ranking.strategies import Strategy
from recommender.members.events import as_arrays
from recommender.models import Event
from recommender.space import snapshot
from recommender.space.wording import Likeness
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
}
_REASONS: dict[int, str] = {
    Reason.VARIETY: "Something different, to learn her taste",
    Reason.SIMILAR_TAGS: "Like {seed}",
    Reason.SIMILAR_TEXT: "Described much like {seed}",
    Reason.SAME_MEMBERS: "Members drawn to {seed} were drawn to this too",
    Reason.SEVERAL_SEEDS: "Chosen by members who share several of her picks, such as {seed}",
    Reason.POPULAR: "A favourite with other members",
    Reason.TRENDING: "Catching on with other members",
    Reason.NEW: "New in the shop",
    Reason.VIEWED: "She has looked at it",
}


class Candidate(NamedTuple):
    product: int
    score: float
    reason: str


def candidates_for(
    members: Sequence[int], count: int = COUNT, strategy: str = AUTO, adventure: float = 0
) -> list[list[Candidate]]:
    """For up to a chunk of members."""
    events, space = as_arrays(Event.objects.filter(member__in=members)), snapshot.current()
    chosen = space.auto if strategy == AUTO else strategy
    lists = space.ranker.recommend(events, members, chosen, count, adventure)
    likeness, titles = Likeness(space), {}
    for chunk in chunks(np.unique(lists.seeds).tolist()):
        named = Product.objects.filter(pk__in=chunk).values_list("pk", "title", "sku")
        titles.update({pk: title or sku for pk, title, sku in named})

    @cache
    def reason(why: int, seed: int, reaction: int, like: int) -> str:
        named = f"the {titles[seed]} {_REACTIONS[reaction]}" if seed >= 0 else ""
        shared = likeness.between(seed, like) if like else ""
        return _REASONS[why].format(seed=named) + (shared and f": {shared}")

    return [
        [
            Candidate(row, score, reason(why, seed, reaction, row * (why == Reason.SIMILAR_TAGS)))
            for row, score, why, seed, reaction in zip(*hers, strict=True)
            if row >= 0
        ]
        for hers in zip(*(part.tolist() for part in lists), strict=True)
    ]
