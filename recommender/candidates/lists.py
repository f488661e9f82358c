"""Members' candidates, each with its reason. Her events and the stock are read live."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from catalog.models import Product
from recommender.engine.history import History, Kind
from recommender.space import snapshot
from recommender.space.wording import Likeness
from stylespace.core.bulk import chunks

COUNT = 40
_REACTIONS: dict[int, str] = {
    Kind.WISHLISTED: "on her wish list",
    Kind.LIKED: "she liked",
    Kind.LOVED: "she loved",
    Kind.PURCHASED: "she bought",
}


class Candidate(NamedTuple):
    product: int
    score: float
    reason: str


def candidates_for(histories: Sequence[History], count: int = COUNT) -> list[list[Candidate]]:
    space = snapshot.current()
    seeds = [[(space.row_of[pk], kind) for pk, kind in history.seeds] for history in histories]
    barred = [set(space.rows(history.barred)) for history in histories]
    likeness, titles = Likeness(space), {}
    for chunk in chunks({pk for history in histories for pk, _ in history.seeds}):
        named = Product.objects.filter(pk__in=chunk).values_list("pk", "title", "sku")
        titles.update({pk: title or sku for pk, title, sku in named})

    @cache
    def reason(row: int, seed: tuple[int, int] | None) -> str:
        if seed is None:
            liked = space.graph.popularity[row] > 0
            return "Other members like it" if liked else "Something different, to learn her taste"
        shared = likeness.between(space.ids[seed[0]], space.ids[row])
        like = f"Like the {titles[space.ids[seed[0]]]} {_REACTIONS[seed[1]]}"
        return f"{like}: {shared}" if shared else like

    return [
        [Candidate(space.ids[row], score, reason(row, seed)) for row, score, seed in picks]
        for picks in space.graph.recommend(seeds, barred, count)
    ]
