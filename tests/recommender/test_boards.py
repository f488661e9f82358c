"""Boards without the models: photos, boxes, scores, seeds and privacy."""

import base64
import io

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from recommender.boards import photos
from recommender.boards.matches import Board
from recommender.boards.models import NEAR, BoardPhoto, BoardPiece
from recommender.boxes import suggesting
from recommender.candidates.desk import Desk
from recommender.candidates.lists import STRATEGIES, candidates_for
from recommender.looks.models import Outfit
from recommender.models import Event
from stylespace.core import images, limits, pretrained
from tests.helpers import Api, export, load, picture
from tests.recommender.conftest import contents, member, product

BOX = {"left": 0.1, "top": 0.2, "right": 0.5, "bottom": 0.6}
pytestmark = pytest.mark.usefixtures("shelf")


def pin(colour, *pieces, code="m"):
    """A photo as the job leaves it, from each piece's likeness by SKU."""
    photo = photos.add(member(code), io.BytesIO(picture(colour)))
    for near in pieces:
        rows = [(product(sku).pk, likeness) for sku, likeness in near.items()]
        nearest = np.array(rows, NEAR).tobytes()
        photo.pieces.create(**BOX, nearest=nearest, seed_id=rows[0][0], matched="yes")
    return photo


def did(*events):
    rows = (f"m,{event},2024-01-{day:02}" for day, event in enumerate(events, 1))
    load("events", "\n".join(["member,sku,kind,at", *rows]))


def test_a_photo_is_kept_upright_once_and_without_its_location(stylist):
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {1: "N", 2: (48.0, 51.0, 30.0)}
    sent, site = picture(exif=exif, comment=b"At home"), Api("storefront")
    first, again = (site.upload("members/m/board/", "photo", sent).json() for _ in range(2))
    assert first["id"] == again["id"]
    response = stylist.get(f"/members/photos/{first['id']}/picture/")
    kept = Image.open(io.BytesIO(response.content))
    assert (kept.size, dict(kept.getexif()), kept.info.get("comment")) == ((40, 60), {}, None)
    assert "no-store" in response["Cache-Control"]


def test_no_address_of_the_catalogue_s_reaches_her_photo(tagger):
    photo = pin("#a1b2c3")  # Tests share their files, and no other stores this colour.
    assert photo.digest == images.digest_of(picture("#a1b2c3"))
    assert tagger.get(f"/members/photos/{photo.pk}/picture/").status_code == 403
    with pytest.raises(FileNotFoundError):
        images.open_stored(photo.digest)


def test_bad_files_and_a_full_board_are_refused_and_the_rest_kept(stylist, monkeypatch):
    monkeypatch.setattr(limits, "BOARD_PHOTOS", 4)
    pin("white"), pin("black")
    sent = [b"words", picture("red"), picture("blue"), picture("green")]
    files = [SimpleUploadedFile(f"{at}.jpg", data) for at, data in enumerate(sent)]
    page = stylist.post(f"/members/{member().pk}/board/", {"photos": files}, follow=True).text
    assert "0.jpg: This is not a JPEG" in page and "3.jpg: A board holds 4 photos" in page
    assert member().board.count() == 4


def test_her_photos_are_in_her_data_and_go_with_her(django_capture_on_commit_callbacks):
    hers, others, api = pin("red", {"hoop": 0.9}), pin("red", code="other"), Api()
    [kept] = api("get", "members/m/data/")["board"]
    assert base64.b64decode(kept["jpeg_in_base64"]) == photos.content(hers)
    assert kept["pieces"] == [BOX | {"confirmed": False, "seed__sku": "hoop"}]
    with django_capture_on_commit_callbacks(execute=True):
        api("delete", "members/m/data/")
    assert not default_storage.exists(hers.file) and not BoardPiece.objects.exists()
    assert default_storage.exists(others.file)
    with django_capture_on_commit_callbacks(execute=True):
        Api("storefront", "site")("delete", f"boards/photos/{others.pk}/")
    assert not default_storage.exists(others.file) and not BoardPhoto.objects.exists()


def test_confirming_keeps_a_box_s_matches_and_moving_drops_them():
    photo, api = pin("red", {"hoop": 0.9}), Api("stylist")
    address = f"boards/pieces/{photo.pieces.get().pk}/"
    assert api("patch", address)["confirmed"]
    assert api.listed("members/m/board/matches/", "sku") == ["hoop"]
    assert api("patch", address, left=0.3)["left"] == 0.3
    assert api.listed("members/m/board/matches/", "sku") == []
    api("delete", address)
    assert api("get", f"boards/photos/{photo.pk}/")["pieces"] == []


def test_impossible_boxes_and_too_many_are_refused():
    address, api = f"boards/photos/{pin('red').pk}/pieces/", Api("stylist")
    for edges in ({"left": -0.1}, {"right": 0.1}, {"bottom": 1e300}, {"top": "nan"}, {"top": None}):
        api("post", address, 400, **BOX | edges)
    for _ in range(limits.BOARD_PIECES):
        api("post", address, 201, **BOX)
    assert "Remove one first" in api("post", address, 400, **BOX)["detail"]


def test_her_taste_orders_the_matches_and_a_photo_scores_its_best_piece():
    did("band,loved")
    mixed = pin("red", {"cuff": 0.8, "ring": 0.75}, {"pin": 0.4})
    even = pin("blue", {"chain": 0.6})
    board = Board(Desk(member()))
    scores = {match.product: match.score for match in board.matches()}
    assert next(iter(scores)) == product("ring").pk
    assert board.of_photo(mixed).score == max(scores.values()) > board.of_photo(even).score
    assert board.of_piece(mixed.pieces.first())[0].product == product("cuff").pk


def test_only_what_she_can_have_is_matched():
    pin("red", dict.fromkeys(["band", "hoop", "pin", "cuff", "charm", "chain"], 0.9))
    did("hoop,received", "charm,wishlisted")
    load("members", "member,exclusions\nm,Metal: Nickel\n")
    load("products", "sku,stock\ncuff,0\n")
    assert sorted(Api().listed("members/m/board/matches/", "sku")) == ["chain", "charm"]


def test_looks_are_ranked_by_their_best_piece(stylist):
    for name, skus in {"A": "cuff chain", "B": "hoop pin charm", "C": "ring pin"}.items():
        Outfit.objects.create(name=name, products=tuple(product(sku).pk for sku in skus.split()))
    pin("red", {"hoop": 0.9}, {"cuff": 0.7, "chain": 0.7})
    names = Api().listed("members/m/board/looks/", "name")  # Ready-made looks are among them.
    assert [name for name in names if name in ("A", "B", "C")] == ["B", "A"]
    assert 'aria-label="Add Charm"' in stylist.get(f"/members/{member().pk}/board/").text
    text = stylist.get(f"/members/{member().pk}/board/?format=csv&looks").getvalue().decode()
    assert text.index("\nB,hoop,") < text.index("\nA,c")


def test_her_matches_seed_her_candidates_with_a_true_reason():
    pin("red", {"band": 0.9})  # Not made in her size.
    pin("blue", {"cuff": 0.9})
    hers, others = candidates_for([member(), member("other")])
    best = {candidate.product: candidate.reason for candidate in hers[:2]}
    assert best[product("cuff").pk] == "The closest match to a piece on her board"
    assert best[product("ring").pk].startswith("Like the Band that matches her board")
    assert not any("board" in candidate.reason for candidate in others)
    assert all(candidates_for([member()], strategy=strategy)[0] for strategy in STRATEGIES)
    assert not Event.objects.exists()


def test_a_very_close_match_heads_her_list_and_is_boxed(stylist):
    did("chain,loved")
    pin("red", {"pin": 0.9}, {"cuff": 0.5})
    for strategy in STRATEGIES:
        first, second, *_ = candidates_for([member("other"), member()], strategy=strategy)[1]
        assert (first.product, first.score) == (product("pin").pk, 1) and second.score < 0.7
    assert "pin" in contents(suggesting.suggest(member(), stylist.person, places=1))


def test_her_request_and_profile_bind_her_matches_and_looks():
    for name, skus in {"A": "cuff chain hoop", "B": "chain cuff pin", "C": "cuff hoop"}.items():
        Outfit.objects.create(name=name, products=tuple(product(sku).pk for sku in skus.split()))
    pin("red", {"hoop": 0.9}, {"cuff": 0.8})
    load("members", "member,exclusions\nm,Metal: Nickel\n")
    load("comments", "member,kind,text\nm,request,No earrings\n")
    api = Api()
    assert api.listed("members/m/board/matches/", "sku") == ["cuff"]
    looks = {
        row["name"]: set(row["skus"]) for row in api("get", "members/m/board/looks/")["results"]
    }
    assert [own for name, own in looks.items() if name in ("A", "B", "C")] == [{"cuff", "chain"}]
    assert not {"hoop", "pin"} & set().union(*looks.values())


@pytest.mark.parametrize("kind", ["disliked", "loved"])
def test_her_own_word_on_a_product_outranks_her_board(kind):
    did(f"hoop,{kind}")
    before = export("recommendations")
    pin("red", {"hoop": 0.9})
    assert export("recommendations") == before


def test_without_the_extra_photos_are_kept_and_the_pages_say_what_to_do(
    stylist, vision, monkeypatch
):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    photo = pin("red")
    for address in (f"/members/{member().pk}/board/", photo.get_absolute_url()):
        page = stylist.get(address).text
        assert "pip install" in page and "Looking for" not in page


def test_a_fuller_board_takes_no_more_queries(stylist):
    def queries():
        for address in ("", "board/") * 2:  # The first round fills what the process keeps.
            with CaptureQueriesContext(connection) as made:
                assert "Very close match" in stylist.get(f"/members/{member().pk}/{address}").text
            yield len(made)

    pin("red", {"hoop": 0.9})
    few = list(queries())[2:]
    for colour in ("blue", "green", "white"):
        pin(colour, {"hoop": 0.9, "cuff": 0.7}, {"chain": 0.8})
    assert list(queries())[2:] == few
