"""What a member's events say: her seeds, her wish list, and what she must not be offered."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

SEEDS = 15


class Kind(IntEnum):
    VIEWED = 1
    WISHLISTED = 2
    UNWISHLISTED = 3
    RECEIVED = 4
    LIKED = 5
    LOVED = 6
    DISLIKED = 7
    PURCHASED = 8

    @property
    def label(self) -> str:
        return self.name.lower()


PINNED = len(Kind) + 1  # In place of a kind: no event, but a match for a piece on her board.
HAD = frozenset({Kind.RECEIVED, Kind.LIKED, Kind.LOVED, Kind.DISLIKED, Kind.PURCHASED})


@dataclass(frozen=True)
class History:
    seeds: list[tuple[int, int]]  # (product, her strongest reaction), the latest first
    wished: list[int]  # Still on her wish list, the latest first.
    had: set[int]
    latest_had: list[int]
    disliked: set[int]

    @property
    def barred(self) -> set[int]:
        return self.had.union(self.wished)


def read_history(events: Iterable[tuple[int, int]]) -> History:
    """From (product, kind) pairs in time order."""
    seeds: dict[int, int] = {}
    wished: dict[int, None] = {}
    had: dict[int, None] = {}
    disliked = set()
    for product, kind in events:
        if kind in HAD:
            had.setdefault(product)
            wished.pop(product, None)
        if kind == Kind.DISLIKED:
            disliked.add(product)
            seeds.pop(product, None)
        elif kind == Kind.UNWISHLISTED:
            wished.pop(product, None)
            if seeds.get(product) == Kind.WISHLISTED:
                del seeds[product]
        elif kind not in (Kind.VIEWED, Kind.RECEIVED):
            if kind != Kind.WISHLISTED:
                disliked.discard(product)
            seeds[product] = max(kind, seeds.pop(product, 0))
            if kind == Kind.WISHLISTED:
                wished.pop(product, None)
                wished[product] = None
    return History(
        list(seeds.items())[::-1][:SEEDS], list(wished)[::-1], set(had), list(had)[::-1], disliked
    )
