"""The tagging pages, in Chromium against a real server."""

import pytest
from playwright.sync_api import expect

from tests.helpers import picture
from tests.processes import ROOT, eventually


@pytest.fixture
def shop(real_shop):
    (real_shop.folder / "a.jpg").write_bytes(picture())
    real_shop.run("import", "taxonomy", ROOT / "catalog/taxonomy/starter.csv")
    # No category is common enough to be filled in for the first piece.
    kinds = ["", *(("Earrings", "Rings", "Necklaces")[n // 3 % 3] for n in range(29))]
    rows = "".join(f"p{n:02},Piece {n},{kind},a.jpg\n" for n, kind in enumerate(kinds))
    real_shop.load("products", f"sku,title,category,image\n{rows}")
    real_shop.python("from stylespace.core import people; people.invite('ann', ['tagger'])")
    real_shop.serve(workers=False)
    return real_shop


@pytest.fixture
def page(shop, new_page):
    page = new_page(shop.sign_in_link("ann"))
    on(page, 0)
    return page


def on(page, number):
    expect(page.locator("#title")).to_have_text(f"Piece {number}")


def votes(shop, sku):
    return {
        f"{row['attribute']}: {row['value']}" for row in shop.export("votes") if row["sku"] == sku
    }


def test_tagging_by_keyboard(shop, page):
    expect(page.locator("#asking")).to_have_text("Category")
    page.keyboard.type("ea\n")
    expect(page.locator("#below")).not_to_contain_text("Stone colour")
    expect(page.locator("#below")).not_to_contain_text("Clasp")
    keys = "hu\nGP\nop\n\nwh\ngo\n0chev\nboh\n"
    assert len(keys) + 2 <= 30  # With Ctrl and Enter.
    page.keyboard.type(keys)
    page.keyboard.press("Control+Enter")
    on(page, 1)
    expected = {
        *(
            "Earring type: Huggie",
            "Metal: Gold",
            "Stone: Opal",
            "Stone colour: White",
            "Colour: Gold",
        ),
        *("Secondary colour: (none)", "Motif: Chevron", "Style: Boho"),
    }
    eventually(lambda: votes(shop, "p00") == expected)
    assert shop.export("products")[0]["category"] == "Earrings"

    page.keyboard.type("=.00\n")  # The same as the last one, and the three that it left open.
    on(page, 2)
    eventually(
        lambda: (
            votes(shop, "p01") == expected | {"Shape: (unsure)", "Finish: (none)", "Scale: (none)"}
        )
    )
    page.keyboard.type("[sil\n")
    on(page, 1)
    page.keyboard.press("Control+Enter")
    eventually(lambda: "Metal: Silver" in votes(shop, "p01"))
    page.keyboard.press("Backspace")
    on(page, 1)
    eventually(lambda: votes(shop, "p01") == set())

    page.keyboard.type("zigzag-ish\n")
    page.get_by_role("button", name="Send").click()
    proposed = (
        "from tagging.models import Proposal as P; print(*P.objects.values_list('name', flat=True))"
    )
    eventually(lambda: shop.python(proposed) == "zigzag-ish")
    scripts = page.evaluate(
        "performance.getEntriesByType('resource').filter(e => e.name.endsWith('.js')).map(e => e.decodedBodySize)"
    )
    assert 0 < sum(scripts) < 100_000


def test_answers_survive_a_reload_a_lost_reply_no_connection_and_a_sign_out(shop, page):
    def answer(number, keys):
        on(page, number)
        page.keyboard.type(keys)
        page.keyboard.press("Control+Enter")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.keyboard.type("ea\nhu\n")
    page.reload()
    expect(page.locator("#above")).to_contain_text("Huggie")
    page.route("**/ballots/", lose_the_reply, times=1)
    answer(0, "")
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(True)
    answer(1, "1")
    on(page, 2)
    page.context.clear_cookies()
    page.context.set_offline(False)
    expect(page.locator("#signed-out")).to_be_visible()
    answer(2, "3")
    page.goto(shop.sign_in_link("ann"))
    on(page, 3)
    eventually(lambda: len(shop.export("votes")) == 3)
    assert [row["value"] for row in shop.export("votes")] == ["Huggie", "Stud", "Hoop"]
    assert shop.python("from tagging.models import Vote; print(Vote.objects.count())") == "3"


def test_the_grid_asks_one_question_of_many_photos(shop, page):
    page.get_by_role("link", name="Grid").click()
    page.get_by_role("link", name="Fringe").click()
    expect(page.get_by_role("heading", name="Fringe: which of these?")).to_be_visible()
    expect(page.locator(".cell img")).to_have_count(24)
    page.wait_for_timeout(800)
    for key in ("ArrowRight", "Space", "ArrowRight", ".", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".cell")).to_have_count(6)
    eventually(lambda: len(shop.export("votes")) == 24)
    assert [(row["sku"], row["value"]) for row in shop.export("tags")] == [("p01", "Fringe")]


def test_one_key_settles_a_dispute(shop, new_page):
    shop.load("votes", "sku,attribute,tagger,value\np01,Metal,a,Gold\np01,Metal,b,Silver\n")
    shop.python("from stylespace.core import people; people.invite('boss', ['admin'])")
    page = new_page(shop.sign_in_link("boss"))
    page.get_by_role("link", name="Review", exact=True).click()
    second = page.locator("[data-key='2']").get_attribute("aria-label")
    page.wait_for_load_state()
    page.keyboard.press("2")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert [(row["value"], row["source"]) for row in shop.export("tags")] == [(second, "reviewer")]
