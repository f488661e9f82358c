"""Suggested tags on real photos: python -m benchmarks.suggestions MANGO_FOLDER [--replay]."""

import csv
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.processes import CHROMIUM_FLAGS, RealShop, eventually, find_program

SHEET = """() => Object.fromEntries([...document.querySelectorAll(".question")].map(
  (row) => [row.firstChild.textContent, row.querySelector("b").textContent]))"""
OPTIONS = """() => [...document.querySelectorAll("#options button")].map(
  (option) => [option.querySelector("kbd")?.textContent, option.lastChild.textContent])"""
OWED = "from stylespace.core.jobs.running import owed; print(owed().filter(name='queue').count())"
LEARN = "from stylespace.core.jobs.running import finish_owed as f; f(only=['suggestions'])"


def pieces(folder):
    """Each piece's answers, by its SKU."""
    with (folder / "jewelry.csv").open() as file:
        return {
            row["sku"]: {"Category": row["category"]}
            | dict(tag.split(": ") for tag in row["tags"].split("; "))
            for row in csv.DictReader(file)
        }


def stock(shop, folder, truth, hidden):
    """With no titles, which give the answers away."""
    (shop.folder / "photos").mkdir(exist_ok=True)
    lines = ["sku,category,tags,image"]
    for sku, answers in truth.items():
        (shop.folder / f"photos/{sku}.jpg").write_bytes((folder / f"photos/{sku}.jpg").read_bytes())
        tags = "; ".join(
            f"{name}: {value}" for name, value in answers.items() if name != "Category"
        )
        known = "," if sku in hidden else f"{answers['Category']},{tags}"
        lines.append(f"{sku},{known},photos/{sku}.jpg")
    shop.load("products", "\n".join(lines))


def offer(shop, truth, names):
    """The values of these attributes, the commonest first, and the categories."""
    values = Counter((name, answers[name]) for answers in truth.values() for name in names)
    rows = (",".join(value) for value, _ in values.most_common())
    shop.load("taxonomy", "attribute,value\n" + "\n".join(rows))
    kinds = {answers["Category"] for answers in truth.values()}
    shop.load("products", "sku,category,status\n" + "\n".join(f"{k},{k},draft" for k in kinds))


def score(shop, truth, hidden, title):
    rows = [row for row in shop.export("suggestions") if row["sku"] in hidden]
    for name in ("Category", "Color"):
        own = [row for row in rows if row["attribute"] == name]
        right = np.array([row["value"] == truth[row["sku"]][name] for row in own], bool)
        sure = np.array([float(row["confidence"]) for row in own])
        taught = {answers[name] for sku, answers in truth.items() if sku not in hidden}
        untaught = np.array([row["value"] not in taught for row in own], bool)
        print(
            f"{title}, {name}: {right.sum()} of {len(hidden)} right, "
            f"{right[untaught].sum()} with no example; "
            + "; ".join(
                f"over {bar}, {right[sure > bar].sum()} of {(sure > bar).sum()}"
                for bar in (0.5, 0.9)
            )
        )


def hide_each_fifth(folder, truth):
    """The method was chosen on all but the first fifth, so that one is the test."""
    with tempfile.TemporaryDirectory() as temporary, RealShop(temporary) as shop:
        for fifth in range(5):
            hidden = set(list(truth)[fifth::5])
            stock(shop, folder, truth, hidden)
            score(shop, truth, hidden, f"fifth {fifth + 1}")
        stock(shop, folder, truth, truth)
        score(shop, truth, truth, "before any tag")


def answer(page, wanted):
    """Answers as a practised tagger would, by a number where one is shown. Counts the keys."""
    keys = 0
    while True:
        asking, shown = page.inner_text("#asking"), page.evaluate(SHEET)
        name = asking if asking in wanted else next((q for q in shown if shown[q] != wanted[q]), "")
        if not name:
            page.keyboard.press("Enter")
            return keys + 1
        label = wanted[name] if name == asking else f"{name}: {wanted[name]}"
        typed = next((key for key, text in page.evaluate(OPTIONS) if key and text == label), "")
        if typed:
            page.keyboard.press(typed)
        for letter in "" if typed else wanted[name].lower():
            page.keyboard.type(letter)
            typed += letter
            listed = [text for _, text in page.evaluate(OPTIONS)]
            if listed[0] == label or typed == wanted[name].lower():
                for key in ["ArrowDown"] * listed.index(label) + ["Enter"]:
                    page.keyboard.press(key)
                    typed += "."
                break
        keys += len(typed)


def replay(folder, truth, names, suggest):
    """Keys for each piece, from no tags at all. It learns again after every 25 pieces."""
    with tempfile.TemporaryDirectory() as temporary, RealShop(temporary) as shop:
        stock(shop, folder, truth, truth)
        offer(shop, truth, names[1:])
        shop.python("from stylespace.core import people; people.invite('t', ['tagger'])")
        shop.environment["STYLESPACE_PHOTO_MODEL"] = "" if suggest else "off"
        shop.run("rebuild")
        shop.serve()
        eventually(lambda: shop.python(OWED) == "0")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=find_program("chromium"), args=CHROMIUM_FLAGS
            )
            page, keys, last = browser.new_page(), [], ""
            if not suggest:
                page.route("**/next/", without_suggestions)
            page.goto(shop.sign_in_link("t"))
            for done in range(1, len(truth) + 1):
                page.locator("#floor:not([hidden]) #sku").filter(
                    has_not_text=last or "?"
                ).wait_for()
                last = page.inner_text("#sku")
                keys.append(answer(page, truth[last]))
                if suggest and done % 25 == 0:
                    shop.python(LEARN)
            return np.mean(keys)


def without_suggestions(route):
    handed = route.fetch().json()
    route.fulfill(json=handed | {"items": [item | {"suggestions": []} for item in handed["items"]]})


if __name__ == "__main__":
    mango = Path(sys.argv[1])
    if "--replay" not in sys.argv:
        hide_each_fifth(mango, pieces(mango))
        sys.exit()
    for asked in (["Category", "Color", "Family", "Gender", "Age"], ["Category", "Color"]):
        plain, helped = (replay(mango, pieces(mango), asked, suggest) for suggest in (False, True))
        print(f"{', '.join(asked)}: {plain:.2f} keys a piece without, {helped:.2f} with")
