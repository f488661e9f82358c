"""The desk, on real servers."""

import json
import urllib.error
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from playwright.sync_api import expect

LOOKS = [
    "Brass Feather",
    "Crystal Star",
    "Gunmetal Spike",
    "Pearl Drop",
    "Jade Leaf",
    "Enamel Heart",
]
CATEGORIES = ["Anklets", "Earrings", "Necklaces"]


def press(page, key, then):
    page.wait_for_load_state()
    page.keyboard.press(key)
    expect(page.get_by_text(then).first).to_be_visible()


def test_a_box_is_curated_shipped_and_returned_by_keyboard(real_shop, new_page):
    rows = (
        f"p{n},{LOOKS[n % 6]} {n},{CATEGORIES[n // 6 % 3]},Look: {LOOKS[n % 6]},20,1"
        for n in range(90)
    )
    real_shop.load("products", "sku,title,category,tags,price,stock\n" + "\n".join(rows))
    real_shop.load("members", "member,name,budget\nm,Ada,\nb,Bo,1\n")
    real_shop.run("rebuild")
    real_shop.python("from stylespace.core import people; people.invite('sam', ['stylist'])")
    real_shop.serve(workers=False)
    page = new_page(real_shop.sign_in_link("sam"))
    pieces = page.locator("#box bdi")

    press(page, "n", "Her next box")
    page.go_back()
    expect(page.get_by_text("Take the next member")).to_be_visible()
    page.wait_for_load_state()
    press(page, "n", "Her next box")
    press(page, "s", "Draft box")
    first = pieces.all_inner_texts()
    page.keyboard.type("2mEnjoy them\nc")  # Without waiting for any page.
    expect(page.get_by_text("Confirmed box")).to_be_visible()
    boxed = pieces.all_inner_texts()
    assert (boxed[0], boxed[2]) == (first[0], first[2])
    assert boxed[1] != first[1]
    press(page, "p", "Enjoy them")
    page.go_back()
    press(page, "h", "Shipped box")
    press(page, "f", "thought")
    page.wait_for_load_state()
    page.keyboard.type("3bcLovely\n01")
    with page.expect_event("dialog") as asked:  # Leaving would lose what she has typed.
        page.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    press(page, "Enter", "Saved her feedback")

    expect(page.locator("#candidates .tile").first).to_contain_text(
        f"Like the {boxed[0]} she bought"
    )
    expect(page.locator("#past")).to_contain_text("Loved and bought")
    assert [row["kind"] for row in real_shop.export("events")] == ["received"] * 3 + [
        "loved",
        "purchased",
        "disliked",
    ]
    page.get_by_label("Category").select_option(label="Earrings")
    expect(page.locator("#candidates .tile")).to_have_count(29)

    page.goto(page.url.partition("/members/")[0] + "/members/2/")
    page.keyboard.type("sn")
    expect(page.get_by_text("Nothing more can be boxed")).to_be_visible()
    expect(page.get_by_role("heading", name="Bo", exact=True)).to_be_visible()


def test_twenty_stylists_racing_for_scarce_stock_never_oversell(either_database):
    shop, together, stock = either_database, Barrier(20), {"a": 1, "b": 3, "c": 7}
    shop.load(
        "products", "sku,stock\n" + "".join(f"{sku},{units}\n" for sku, units in stock.items())
    )
    shop.load("members", "member\n" + "\n".join(f"m{n}" for n in range(20)))
    tokens = shop.python(
        "from stylespace.core.tokens import issue; print(*(issue(f's{n}', 'stylist') for n in range(20)))"
    )
    shop.serve(workers=False)

    def work(token):
        def post(path, body):
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            request = urllib.request.Request(
                f"{shop.address}/api/v1/{path}", json.dumps(body).encode(), headers
            )
            together.wait(60)
            try:
                return json.load(urllib.request.urlopen(request, timeout=60))
            except urllib.error.HTTPError as error:
                assert error.code == 400

        member = post("desk/next/", {})["member"]
        return member, [sku for sku in stock if post(f"members/{member}/draft/", {"sku": sku})]

    with ThreadPoolExecutor(20) as pool:
        told = dict(pool.map(work, tokens.split()))
    assert len(told) == 20
    assert Counter(sku for won in told.values() for sku in won) == stock
    stored = json.loads(shop.get("/api/v1/boxes/", tokens.split()[0]))["results"]
    assert {box["member"]: [item["product"] for item in box["items"]] for box in stored} == {
        m: won for m, won in told.items() if won
    }
