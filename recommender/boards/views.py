"""Her board, one photo with its boxes, and the panel on her desk page."""

from itertools import chain
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.products import in_order, skus_of
from recommender.boards import photos, reading
from recommender.boards.matches import Board, Match
from recommender.boards.models import BoardPhoto
from recommender.candidates.desk import Desk, Piece
from recommender.models import Member
from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.pages import wants_csv
from stylespace.core.panels import Panel
from stylespace.core.roles import Request, for_stylists
from stylespace.core.tables.writing import csv_response

SCORES = ("score", "likeness", "preference", "photo", "piece")


def _figures(match: Match) -> list[Any]:
    return [getattr(match, name) for name in SCORES]


def _csv(matches: list[Match]) -> HttpResponseBase:
    skus = skus_of(match.product for match in matches)
    rows = [(skus[match.product], *_figures(match)) for match in matches]
    return csv_response("matches", ["sku", *SCORES], rows)


def _checked(desk: Desk, matches: list[Match]) -> dict[int, Piece]:
    return desk.pieces({match.product: "" for match in matches})


def _page(request: Request, desk: Desk, hers: Board) -> dict[str, Any]:
    return desk.picking(request.user) | {
        "notice": reading.notice(),
        "reading": any(map(reading.is_reading, hers.photos)),
    }


@for_stylists
def board(request: Request, pk: int) -> HttpResponseBase:
    member = get_object_or_404(Member, pk=pk)
    if request.method == "POST":
        return _upload(request, member)
    hers = Board(desk := Desk(member))
    matches, looks = hers.matches(), hers.looks()
    if wants_csv(request) and "looks" in request.GET:
        skus = skus_of(best.product for _, best in looks)
        rows = [(look.name, skus[best.product], *_figures(best)) for look, best in looks]
        return csv_response("looks", ["look", "sku", *SCORES], rows)
    if wants_csv(request):
        return _csv(matches)
    strips = [[*dict.fromkeys((best.product, *look.products))][:6] for look, best in looks]
    checked = desk.pieces(dict.fromkeys(chain((m.product for m in matches), *strips), ""))
    scored = [(photo, hers.of_photo(photo)) for photo in hers.photos]
    context = {
        "photos": [
            (photo, best, reading.is_reading(photo))
            for photo, best in sorted(scored, key=lambda row: -row[1].score if row[1] else 0)
        ],
        "matches": [(match, checked[match.product]) for match in matches],
        "looks": [
            (look, best, [checked[pk] for pk in strip])
            for (look, best), strip in zip(looks, strips, strict=True)
        ],
    }
    return render(request, "boards/board.html", _page(request, desk, hers) | context)


def _upload(request: Request, member: Member) -> HttpResponse:
    files = request.FILES.getlist("photos")
    if not 0 < len(files) <= limits.BOARD_PHOTOS:
        raise Refused(f"Choose 1 to {limits.BOARD_PHOTOS} photos.")
    for file in files:
        try:
            photos.add(member, file)
        except Refused as refusal:
            messages.error(request, f"{file.name}: {refusal}")
    return redirect("board", member.pk)


@for_stylists
def editor(request: Request, pk: int) -> HttpResponseBase:
    member = get_object_or_404(Member, board=pk)
    hers = Board(desk := Desk(member), pk)
    [photo] = hers.photos
    found = [(piece, hers.of_piece(piece)) for piece in photo.pieces.all()]
    matches = [match for _, own in found for match in own]
    if wants_csv(request):
        return _csv(matches)
    checked = _checked(desk, matches)
    context = {
        "photo": photo,
        "found": [(piece, [(m, checked[m.product]) for m in own]) for piece, own in found],
        "next": member.board.filter(pk__lt=pk).first(),
    }
    return render(request, "boards/photo.html", _page(request, desk, hers) | context)


@for_stylists
def picture(request: Request, pk: int) -> HttpResponse:
    return photos.picture(get_object_or_404(BoardPhoto, pk=pk), "small" in request.GET)


@for_stylists
@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    photo = get_object_or_404(BoardPhoto, pk=pk)
    photos.remove(photo)
    messages.success(request, "The photo is deleted.")
    return redirect("board", photo.member_id)


def _panel(request: Request, desk: Desk) -> dict[str, Any]:
    hers, member = Board(desk), desk.member
    best = hers.matches()[:3]
    products = in_order([match.product for match in best]) if best else []
    return {"member": member, "photos": hers.photos, "matches": zip(best, products, strict=True)}


PANEL = Panel("boards/panel.html", _panel, 10, "beside", "member")
