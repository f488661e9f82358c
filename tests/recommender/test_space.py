import csv
import io
import random

from playwright.sync_api import expect

from recommender.models import Stage
from recommender.space import jobs
from stylespace.core.jobs.registry import KINDS
from stylespace.core.jobs.running import finish_owed
from tests.helpers import export, load

LOOKS = {"boho": "Brass Feather", "glam": "Crystal Star", "edgy": "Gunmetal Spike"}


def planted(count=90):
    luck = random.Random(0)
    rows = [
        f"{style}{n},{words} Piece,Style: {style}; Metal: {words.split()[0]}; Size: s{luck.randrange(4)}"
        for style, words in LOOKS.items()
        for n in range(count // 3)
    ]
    return "sku,title,tags\n" + "\n".join(rows)


def test_clusters_are_found_named_and_kept_across_a_small_rebuild(stylist):
    def named():
        return {c["name"]: c["colour"] for c in stylist.get("/space/").context["legend"]}

    load("products", planted())
    finish_owed()
    before, rows = named(), export("clusters", "sku", "cluster", "keywords")
    assert len({(sku[:4], cluster) for sku, cluster, _ in rows}) == len({row[1] for row in rows})
    assert all(sku[:4] in keywords for sku, _, keywords in rows)
    load(
        "products",
        "sku,tags\n"
        + "".join(f"more{n},Style: edgy; Metal: Gunmetal; Size: s1\n" for n in range(4)),
    )
    finish_owed()
    assert named() == before
    by_text = stylist.get("/space/clusters/?by=text&count=3").context["rows"]
    assert {"feather" in cluster.keywords for cluster, _ in by_text} == {True, False}
    assert [cluster.size for cluster, _ in by_text] == [30] * 3


def test_a_tag_edit_waits_for_no_learning_and_a_small_one_repeats_none(db):
    assert [name for name, kind in KINDS.items() if kind.queue == KINDS[jobs.STYLE].queue] == [
        "tags",
        jobs.STYLE,
    ]
    load("products", planted())
    finish_owed()
    blends = list(Stage.objects.filter(name=jobs.BLEND))
    load("products", "sku,tags\nboho1,Style: glam; Metal: Brass; Size: s1\n")
    finish_owed()
    assert list(Stage.objects.filter(name=jobs.BLEND)) == blends


def test_evaluate_finds_the_tastes_planted_in_the_history(real_shop):
    luck, styles = random.Random(1), list(LOOKS)
    real_shop.load("products", planted(600))
    events = (
        f"m{member},{styles[member % 3]}{luck.randrange(200)},loved,2026-{month:02}-{1 + member % 28:02}"
        for month in range(1, 11)
        for member in range(150)
    )
    real_shop.load("events", "member,sku,kind,at\n" + "\n".join(events))
    rows = csv.DictReader(io.StringIO(real_shop.run("evaluate").stdout))
    overall = {row["strategy"]: row for row in rows if row["group"] == "all"}
    assert len(overall) == 5
    assert float(overall["taste-graph"]["recall_low"]) > float(overall["popular"]["recall_high"])
    assert overall["popular"]["auto"] == "no"


def test_the_map_shows_a_piece_on_hover_and_opens_it_on_a_click(real_shop, new_page):
    real_shop.load("products", "sku,title,tags\na,Lone Cuff,Metal: Gold\n")
    real_shop.run("rebuild")
    real_shop.python("from stylespace.core import people; people.invite('sam', ['stylist'])")
    real_shop.serve(workers=False)
    page = new_page(real_shop.sign_in_link("sam"))
    page.get_by_role("link", name="Style space").click()
    page.get_by_label("Zoom in").click()
    page.locator("canvas").hover()
    expect(page.locator(".peek")).to_contain_text("Lone Cuff")
    page.locator("canvas").click()
    expect(page.get_by_role("heading", name="Lone Cuff")).to_be_visible()
