"""Boards with the real models, on collages of the demo's made-up pieces."""

import io

import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image
from playwright.sync_api import expect

from catalog import photos as catalogue
from catalog.vision import spotting
from recommender.boards import photos, reading
from recommender.boards.models import BoardPiece
from recommender.members import profiles
from recommender.models import Member
from stylespace.core import images
from stylespace.core.jobs.running import finish_owed, owed
from stylespace.demo import pictures
from stylespace.demo.pieces import make_pieces
from tests.helpers import Api, load
from tests.recommender.conftest import product

KINDS = ("Earrings", "Necklaces", "Rings", "Bracelets")
PRODUCTS = "sku,title,image\n" + "".join(f"{kind},Made-up {kind},{kind}.jpg\n" for kind in KINDS)
PLACES = {"Earrings": (40, 60), "Necklaces": (520, 420)}
AROUND_THE_NECKLACE = {"left": 0.59, "top": 0.48, "right": 0.95, "bottom": 0.84}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, collage = tmp_path_factory.mktemp("board"), Image.new("RGB", (900, 900), "slategray")
    pieces = {piece.category: piece for piece in make_pieces(60, seed=1)}
    for kind in KINDS:
        picture = pictures.draw(pieces[kind])
        picture.save(folder / f"{kind}.jpg")
        if kind in PLACES:
            collage.paste(picture.resize((340, 340)), PLACES[kind])
    collage.save(folder / "collage.jpg")
    (folder / "products.csv").write_text(PRODUCTS)
    return folder


@pytest.fixture
def photo(db, vision, folder):
    load("products", PRODUCTS, folder)
    hers = Member.objects.create(code="m")
    return photos.add(hers, io.BytesIO((folder / "collage.jpg").read_bytes()))


def seeds():
    return sorted(BoardPiece.objects.filter(seed__isnull=False).values_list("seed__sku", flat=True))


def test_pieces_are_found_beside_those_drawn_and_follow_the_catalogue(photo, folder):
    drawn = photos.draw(photo, AROUND_THE_NECKLACE)
    finish_owed()
    assert seeds() == ["Earrings", "Necklaces"]
    [found] = Api("storefront")("get", "members/m/board/")["results"]
    assert not found["reading"] and found["pieces"][0]["id"] == drawn.pk
    load("products", "sku,status\nEarrings,archived\nnew,active\n")
    finish_owed()
    assert "Earrings" not in seeds()
    catalogue.add(product("new"), (folder / "Earrings.jpg").read_bytes())
    finish_owed()
    assert seeds() == ["Necklaces", "new"]


@pytest.mark.parametrize("detector", ["off", "/no/such/folder"])
def test_a_drawn_box_is_matched_without_the_detector(photo, settings, stylist, detector):
    settings.DETECTOR_MODEL = detector
    photos.draw(photo, AROUND_THE_NECKLACE)
    finish_owed()
    assert seeds() == ["Necklaces"]
    assert "piece detector" in stylist.get(photo.get_absolute_url()).text


def test_nothing_is_left_of_a_member_who_is_erased_mid_job(
    photo, monkeypatch, django_capture_on_commit_callbacks
):
    find = reading.find

    def find_then_erase(*given):
        found = find(*given)
        assert len(found)
        with django_capture_on_commit_callbacks(execute=True):
            profiles.erase(photo.member)
        return found

    monkeypatch.setattr(reading, "find", find_then_erase)
    finish_owed()
    assert not (Member.objects.exists() or BoardPiece.objects.exists() or owed())
    assert not default_storage.exists(photo.file)


def test_a_lost_file_and_a_sliver_of_a_photo_hold_nothing_up(photo):
    sliver = io.BytesIO(images.encoded(Image.new("RGB", (1, 900)), "PNG"))
    for own in (photo, photos.add(photo.member, sliver)):
        photos.draw(own, AROUND_THE_NECKLACE)
    default_storage.delete(photo.file)
    finish_owed()
    assert Api().listed("members/m/board/", "reading") == [False, False]


def test_a_pair_beats_its_halves_and_jewelry_may_lie_on_clothes():
    left, right, pair = [0.2, 0.1, 0.3, 0.2], [0.32, 0.1, 0.42, 0.2], [0.2, 0.1, 0.42, 0.2]
    shirt, sleeve, necklace = [0.1, 0.3, 0.9, 1], [0.1, 0.3, 0.3, 0.8], [0.4, 0.3, 0.6, 0.5]
    names = ["an earring"] * 3 + ["a shirt"] * 2 + ["a necklace"]
    scores = 0.05 * np.eye(len(spotting.THINGS))[[spotting.THINGS.index(name) for name in names]]
    boxes, vectors = np.array([left, right, pair, shirt, sleeve, necklace]), np.eye(6)
    vectors[1] = vectors[0]
    likeness = np.array([0.9, 0.9, 0.6, 0.8, 0.7, 0.6])
    assert spotting.choose(boxes, scores, vectors, likeness) == [2, 3, 5]


def test_a_stylist_uploads_then_mends_boxes_by_keyboard_mouse_and_touch(
    vision, real_shop, folder, new_page
):
    real_shop.run("import", "products", folder / "products.csv")
    real_shop.load("members", "member\nm\n")
    real_shop.python("from stylespace.core import people; people.invite('stylist', ['stylist'])")
    real_shop.serve()
    page = new_page(real_shop.sign_in_link("stylist"))
    page.goto(f"{real_shop.address}/members/1/")
    page.keyboard.press("i")
    page.get_by_label("Add photos").set_input_files(folder / "collage.jpg")
    expect(page.locator("#matches")).to_contain_text("Made-up Earrings", timeout=90_000)
    page.get_by_role("link", name="Her photo that Made-up Earrings matches").click()
    boxes, sections = page.locator(".box"), page.locator("#pieces section")
    page.get_by_role("button", name="Confirm piece 1").click()
    expect(sections.first).to_contain_text("Confirmed")
    for left in reversed(range(boxes.count())):
        boxes.first.press("Delete")
        expect(sections).to_have_count(left)

    def at(x, y):
        frame = page.locator("#canvas").bounding_box()
        return {"x": frame["x"] + x * frame["width"], "y": frame["y"] + y * frame["height"]}

    def nearest():
        return sections.first.locator(".name").first

    page.mouse.move(**at(0.59, 0.48))
    page.mouse.down()
    page.mouse.move(**at(0.95, 0.84), steps=3)
    page.mouse.up()
    expect(nearest()).to_have_text("Made-up Necklaces")
    finger = page.context.new_cdp_session(page)
    for kind, points in (("Start", [at(0.8, 0.7)]), ("Move", [at(0.26, 0.3)]), ("End", [])):
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(nearest()).to_have_text("Made-up Earrings")
    for key in ("a", "ArrowRight", "ArrowRight", "Shift+ArrowDown"):
        page.keyboard.press(key)
    expect(page.get_by_role("group", name="Box 2, confirmed")).to_be_focused()
    saved = page.request.get(f"{real_shop.address}/api/v1/boards/photos/1/").json()["pieces"]
    assert [saved[1][edge] for edge in ("left", "top", "right", "bottom")] == [
        0.42,
        0.4,
        0.62,
        0.61,
    ]
    page.get_by_role("button", name="Add Made-up Earrings").first.click()
    expect(sections.first).to_contain_text("In her box")
