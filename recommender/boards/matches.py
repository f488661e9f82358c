"""A board as it stands: its matches, scored for her. Stock, her profile and her events are live."""

from collections.abc import Iterable
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from django.db.models import Prefetch

from recommender.boards.models import BoardPhoto, BoardPiece
from recommender.candidates.desk import Desk
from recommender.engine import inspiration
from recommender.looks.ready import Look, all_looks

FOR_A_PIECE, FOR_A_BOARD, LOOKS = 5, 24, 6
LOOKS_A_PRODUCT = 2  # Or a favourite that is in many looks would fill the list.
SCORED = 1_500  # About as many products as are scored for a board, however full it is.
_LIKENESS = ((inspiration.VERY_CLOSE, "Very close"), (inspiration.CLOSE, "Close"), (0, "Loose"))


class Match(NamedTuple):
    product: int
    photo: int
    piece: int
    likeness: float
    preference: float  # The share of the shop that she is predicted to like less.

    @property
    def score(self) -> float:
        return inspiration.score(self.likeness, self.preference)

    @property
    def reason(self) -> str:
        near = next(word for bar, word in _LIKENESS if self.likeness >= bar)
        if self.preference > 0.7:
            return f"{near} match, to her taste"
        return f"{near} match, less to her taste" if self.preference < 0.3 else f"{near} match"


def _best_of(matches: Iterable[Match]) -> list[Match]:
    """Each product once, by the piece that it matches best; the highest score first."""
    best: dict[int, Match] = {}
    for match in sorted(matches, key=lambda match: (-match.score, match.product)):
        best.setdefault(match.product, match)
    return list(best.values())


class Board:
    def __init__(self, desk: Desk, only: int | None = None) -> None:
        """`only` is the id of one photo."""
        hers = desk.member.board.filter(pk=only) if only else desk.member.board.all()
        light = Prefetch("pieces", BoardPiece.objects.defer("numbers"))
        self.photos = list(hers.prefetch_related(light))
        pieces = [piece for photo in self.photos for piece in photo.pieces.all() if piece.nearest]
        self._desk = desk
        self._near = _scored(desk, pieces) if pieces else {}

    def of_piece(self, piece: BoardPiece) -> list[Match]:
        """Its nearest products that she can have, the nearest first."""
        return self._near.get(piece.pk, [])[:FOR_A_PIECE]

    def of_photo(self, photo: BoardPhoto) -> Match | None:
        """The maximum, not the mean: she may have saved the photo for one piece in it."""
        matches = (match for piece in photo.pieces.all() for match in self.of_piece(piece))
        return next(iter(_best_of(matches)), None)

    def matches(self) -> list[Match]:
        nearest = (match for near in self._near.values() for match in near[:FOR_A_PIECE])
        return _best_of(nearest)[:FOR_A_BOARD]

    def looks(self) -> list[tuple[Look, Match]]:
        """By the best of their pieces, which is given too. The next best settles a tie.

        Each is given without the pieces that are ruled out for her.
        """
        best = _best_of(match for near in self._near.values() for match in near)
        places = {match.product: place for place, match in enumerate(best)}
        wanted, looks = places.keys(), all_looks() if best else []
        ranked = sorted(
            ([*sorted(places[pk] for pk in wanted & look.products), len(best)], at)
            for at, look in enumerate(looks)
            if not wanted.isdisjoint(look.products)
        )
        found: dict[frozenset[int], tuple[Look, Match]] = {}
        for place, led in groupby(ranked, lambda row: row[0][0]):
            hers = (self._for_her(looks[at]) for _, at in led)
            new = (own for own in hers if own.products[1:] and frozenset(own.products) not in found)
            for look in islice(new, min(LOOKS_A_PRODUCT, LOOKS - len(found))):
                found[frozenset(look.products)] = look, best[place]
        return list(found.values())

    def _for_her(self, look: Look) -> Look:
        welcome = self._desk.welcome
        return look._replace(products=tuple(p for p in look.products if welcome[p : p + 1].any()))


def _scored(desk: Desk, pieces: list[BoardPiece]) -> dict[int, list[Match]]:
    each = max(SCORED // len(pieces), FOR_A_PIECE)
    near = [piece.near[desk.shelf[piece.near["product"]]][:each] for piece in pieces]
    rows = np.unique(np.concatenate(near)["product"])
    shares = desk.space.ranker.preferences(desk.events, desk.member.pk, desk.space.auto, rows)
    liking = dict(zip(rows.tolist(), shares.tolist(), strict=True))
    return {
        piece.pk: [Match(pk, piece.photo_id, piece.pk, v, liking[pk]) for pk, v in own.tolist()]
        for piece, own in zip(pieces, near, strict=True)
    }
