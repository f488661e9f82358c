"""Members' inspiration boards."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.products import skus_of
from recommender.api.shapes import SENDERS
from recommender.boards import photos, reading
from recommender.boards.matches import Board, Match
from recommender.boards.models import EDGES, BoardPhoto, BoardPiece
from recommender.candidates.desk import Desk
from recommender.models import Member
from stylespace.core.api.routing import STYLISTS, Call, endpoint
from stylespace.core.api.shapes import shape

_SHARE = "From 0 to 1, as a share of the photo."
Upload = shape("BoardUpload", photo=s.FileField())
Edges = shape("BoardBox", **{edge: s.FloatField(help_text=_SHARE) for edge in EDGES})
MatchRow = shape(
    "BoardMatch",
    sku=s.CharField(),
    score=s.FloatField(),
    likeness=s.FloatField(),
    preference=s.FloatField(help_text="The share of the shop that she would like less."),
    reason=s.CharField(),
    photo=s.IntegerField(),
    piece=s.IntegerField(),
)
PieceRow = shape(
    "BoardPiece",
    Edges,
    id=s.IntegerField(),
    confirmed=s.BooleanField(),
    matches=MatchRow(many=True, default=list),
)
PhotoRow = shape(
    "BoardPhoto",
    id=s.IntegerField(),
    added_at=s.DateTimeField(),
    width=s.IntegerField(),
    height=s.IntegerField(),
    reading=s.BooleanField(help_text="More pieces or matches are on their way."),
    notice=s.CharField(help_text="Why matches are missing or behind, if they are."),
    score=s.FloatField(allow_null=True, help_text="That of its best match."),
    pieces=PieceRow(many=True),
)
LookRow = shape(
    "BoardLook",
    key=s.CharField(),
    name=s.CharField(),
    skus=s.ListField(child=s.CharField()),
    best=MatchRow(),
)


def _match(match: Match, skus: dict[int, str]) -> dict[str, Any]:
    said = {"sku": skus[match.product], "score": match.score, "reason": match.reason}
    return match._asdict() | said


def _photos(member: Member, only: int | None = None) -> list[dict[str, Any]]:
    board, notice = Board(Desk(member), only), reading.notice()
    pieces = (piece for photo in board.photos for piece in photo.pieces.all())
    skus = skus_of(match.product for piece in pieces for match in board.of_piece(piece))
    return [
        vars(photo)
        | {
            "reading": reading.is_reading(photo),
            "notice": notice,
            "score": (best := board.of_photo(photo)) and best.score,
            "pieces": [
                vars(piece) | {"matches": [_match(m, skus) for m in board.of_piece(piece)]}
                for piece in photo.pieces.all()
            ],
        }
        for photo in board.photos
    ]


@endpoint(SENDERS, lists=PhotoRow)
def every(call: Call, member: str) -> Any:
    """Her photos, the newest first, with their pieces and each piece's nearest products."""
    return _photos(get_object_or_404(Member, code=member))


@endpoint(SENDERS, takes=Upload, gives=PhotoRow, status=201)
def add(call: Call, member: str) -> Any:
    """Its pieces are found in the background. Sending the same file again adds nothing."""
    hers = get_object_or_404(Member, code=member)
    return _photos(hers, photos.add(hers, call.typed["photo"]).pk)[0]


@endpoint(SENDERS, gives=PhotoRow)
def one(call: Call, pk: int) -> Any:
    return _photos(get_object_or_404(BoardPhoto, pk=pk).member, pk)[0]


@endpoint(SENDERS)
def remove(call: Call, pk: int) -> None:
    """Deletes the file, its boxes and their matches."""
    photos.remove(get_object_or_404(BoardPhoto, pk=pk))


@endpoint(STYLISTS, file="image/jpeg")
def picture(call: Call, pk: int) -> HttpResponse:
    return photos.picture(
        get_object_or_404(BoardPhoto, pk=pk), "small" in call.request.query_params
    )


@endpoint(SENDERS, lists=MatchRow)
def matches(call: Call, member: str) -> Any:
    """Her best matches, of those that are in stock, suit her profile and request, and are new."""
    found = Board(Desk(get_object_or_404(Member, code=member))).matches()
    skus = skus_of(match.product for match in found)
    return [_match(match, skus) for match in found]


@endpoint(SENDERS, lists=LookRow)
def looks(call: Call, member: str) -> Any:
    """The shop's looks, each ranked by the piece in it that scores best for her board."""
    found = Board(Desk(get_object_or_404(Member, code=member))).looks()
    skus = skus_of(pk for look, _ in found for pk in look.products)
    return [
        look._asdict() | {"skus": [skus[pk] for pk in look.products], "best": _match(best, skus)}
        for look, best in found
    ]


@endpoint(STYLISTS, takes=Edges, gives=PieceRow, status=201)
def draw(call: Call, pk: int) -> BoardPiece:
    """A box around a piece that was missed."""
    return photos.draw(get_object_or_404(BoardPhoto, pk=pk), call.typed)


@endpoint(STYLISTS, takes=Edges, gives=PieceRow)
def confirm(call: Call, pk: int) -> BoardPiece:
    """Confirms a box, and moves the edges that are sent."""
    return photos.confirm(get_object_or_404(BoardPiece, pk=pk), call.typed)


@endpoint(STYLISTS)
def remove_piece(call: Call, pk: int) -> None:
    photos.remove(get_object_or_404(BoardPiece, pk=pk))
