"""Themes, from made-up comments and the real sentence model to the pages, API and file."""

from datetime import timedelta
from random import Random

import pytest
from django.core.management import call_command
from django.utils import timezone
from playwright.sync_api import expect

from catalog.models import Product
from recommender.comments import jobs
from recommender.comments.models import Embedding, Sentence, Theme
from recommender.members import comments, profiles
from recommender.models import Member
from recommender.space import snapshot
from stylespace.core.jobs.running import finish_owed
from stylespace.core.models import Job
from stylespace.demo.comments import FAULTS, PRAISE, REQUESTS, worded
from tests.helpers import Api, export, load

PRODUCTS = """sku,title,category,stock,tags
A,Band,Rings,1,Stone: Opal
B,Strand,Necklaces,1,Stone: Pearl
C,Drops,Earrings,0,Stone: Pearl
"""


def say(*texts, kind="feedback", sku="A", ago=1, rating=None, member=""):
    product = Product.objects.get(sku=sku).pk if kind == "feedback" else None
    at = timezone.now() - timedelta(days=ago)
    comments.store(
        [
            comments.Said(0, member, product, kind, text, at - timedelta(seconds=n), rating)
            for n, text in enumerate(texts)
        ]
    )


def many(pattern, count):
    random = Random(count)
    return [worded(pattern, random) for _ in range(count)]


def work():
    finish_owed(only=jobs.NAMES)


def about(word):
    return next(theme for theme in Theme.objects.all() if word in str(theme).lower())


@pytest.fixture
def shop(db, sentence_model):
    load("products", PRODUCTS)


@pytest.fixture
def themed(shop):
    say(*many(FAULTS["small"], 15), rating=2)
    say(*many(FAULTS["large"], 5))
    say(*many(FAULTS["clasp"], 20), sku="B")
    say(*many(PRAISE["compliments"], 12), "😍😍", "Muy bonito, gracias.", "很漂亮", sku="B")
    work()


def test_planted_themes_come_out_apart_with_their_figures(themed, stylist):
    rows = export("themes")
    assert [row["comments"] for row in rows] == ["20", "15", "12", "5"]
    assert "clasp" in rows[0]["keywords"] and "clasp" in rows[0]["representative"]
    assert [rows[1]["theme"], rows[3]["theme"]] == ["Runs small", "Runs large"]
    assert float(rows[1]["rating"]) == 2
    page = stylist.get("/insights/").text
    assert "<b>4%</b>of the sentences fit no theme" in page
    assert "15 of its 20 comments" in stylist.get(about("small").get_absolute_url()).text
    product = Product.objects.get(sku="A").get_absolute_url()
    assert "Runs small</bdi></a>: 75% of 20 comments" in stylist.get(product).text
    assert Api("stylist").listed("products/A/themes/", "share") == [0.75, 0.25]
    mentions = snapshot.current().catalogue.mentions
    assert (mentions.themes == about("clasp").pk).sum() == 20


def test_a_new_comment_joins_without_clustering_and_is_summed_up_on_the_desk(themed, stylist):
    runs = Job.objects.get(name=jobs.CLUSTERING).runs
    say("I could not get the clasp to close. It is too tight.", member="M1")
    work()
    assert Job.objects.get(name=jobs.CLUSTERING).runs == runs
    assert about("clasp").comments == 21
    assert (
        "Runs small</bdi></a> <small>1 of 1"
        in stylist.get(Member.objects.get().get_absolute_url()).text
    )
    assert Api("stylist").listed("members/M1/themes/", "comments") == [1, 1]


def test_renaming_merging_and_hiding_survive_clustering_and_can_be_undone(themed, admin):
    api, (clasp, small, large, praise) = (
        Api(),
        map(about, ["clasp", "small", "large", "compliment"]),
    )
    admin.post(f"/insights/themes/{clasp.pk}/change/", {"name": "<b>Fastening</b>"})
    admin.post(f"/insights/themes/{large.pk}/change/", {"merged_into": small.pk})
    api("patch", f"themes/{praise.pk}/", hidden=True)
    api("patch", f"themes/{small.pk}/", 400, merged_into=large.pk)
    api("patch", f"themes/{small.pk}/", 400, merged_into=small.pk)
    say(*many(FAULTS["tarnish"], 14), *many(FAULTS["clasp"], 9), *many(PRAISE["compliments"], 9))
    api("post", "themes/")
    work()
    first, second, third = export("themes", "theme", "comments")
    assert (first, second) == (("<b>Fastening</b>", "29"), ("Runs small", "20"))
    assert "tarnish" in third[0].lower()
    assert "<b>Fastening" not in admin.get("/insights/").text
    assert api.listed("themes/", "id", hidden=True) == [praise.pk]
    assert api("get", f"themes/{small.pk}/")["parts"] == [{"id": large.pk, "name": "Runs large"}]
    admin.post(f"/insights/themes/{large.pk}/change/", {"merged_into": ""})
    work()
    assert ("Runs large", "5") in export("themes", "theme", "comments")


def test_edits_survive_a_change_of_model(themed, settings):
    clasp = about("clasp")
    Api()("patch", f"themes/{clasp.pk}/", name="Fastening")
    settings.SENTENCE_MODEL = str(jobs.MODEL.folder())
    work()
    assert set(Embedding.objects.values_list("model", flat=True)) == {settings.SENTENCE_MODEL}
    assert export("themes", "theme", "sentences")[0] == ("Fastening", "20")


def test_rising_and_falling_requests_stand_beside_their_stock(shop, stylist):
    for name, earlier, recent in (("pearls", 3, 30), ("chokers", 30, 2), ("office", 20, 20)):
        say(*many(REQUESTS[name][0], earlier), kind="request", ago=100)
        say(*many(REQUESTS[name][0], recent), kind="request")
    say(*many(REQUESTS["pearls"][0], 8))
    work()
    rising, falling = Api("stylist")("get", "themes/moving/")["results"]
    assert (rising["direction"], rising["recent"], rising["earlier"]) == ("rising", 30, 3)
    assert (rising["matched_on"], rising["skus"], rising["sold_out"]) == (["Pearl"], ["B"], 1)
    assert (falling["direction"], falling["in_stock"]) == ("falling", 0)
    page = stylist.get("/insights/requests/").text
    assert "Asked for more than it is stocked" in page and "<polyline" in page
    assert b",Pearl,1,1" in stylist.get("/insights/requests/stock.csv").getvalue()


def test_erasing_a_member_takes_her_quotes_and_vectors(themed, stylist):
    say("It runs small on Zenobia.", "Zenobia says it runs small.", "Runs small.", member="M1")
    work()
    address, vectors = about("small").get_absolute_url(), Embedding.objects.count()
    assert "zenobia" not in about("small").keywords
    Theme.objects.update(examples=list(Sentence.objects.values_list("pk", flat=True)))
    assert "Zenobia" in stylist.get(address).text
    profiles.erase(Member.objects.get())
    assert "Zenobia" not in stylist.get(address).text
    work()
    assert (about("small").comments, Embedding.objects.count()) == (15, vectors - 3)


def test_too_few_comments_and_none_are_explained(shop, admin):
    work()
    assert "No comments yet" in admin.get("/insights/").text
    say("Lovely.", "👍", "...")
    work()
    assert "Too few comments" in admin.get("/insights/").text
    assert export("themes") == []


def test_a_no_after_its_subject_is_not_counted_as_demand(shop):
    say(*["Pearls please"] * 6, *["Pearls are not my thing"] * 7, kind="request")
    work()
    assert set(Theme.objects.values_list("side", "comments")) == {("", 6), ("no", 7)}


def test_without_the_model_the_page_says_how_to_supply_it(shop, settings, admin, capsys):
    settings.SENTENCE_MODEL = "absent/model"
    say("Lovely.")
    call_command("rebuild")
    assert "set STYLESPACE_SENTENCE_MODEL to that folder" in admin.get("/insights/").text
    assert len(export("comments")) == 1


def test_a_damaged_model_is_named_and_fails_no_other_work(db, settings, tmp_path):
    (tmp_path / "onnx").mkdir()
    for name in jobs.MODEL.files:
        (tmp_path / name).write_text("cut short")
    settings.SENTENCE_MODEL = str(tmp_path)
    say("Something gold.", kind="request")
    finish_owed(only=jobs.NAMES)
    assert f"The model in {tmp_path} cannot be read" in Job.objects.get(name=jobs.READING).error


def test_pages_ask_the_same_few_queries_however_many_themes(
    themed, stylist, django_assert_max_num_queries
):
    for address in ("/insights/", about("clasp").get_absolute_url()):
        with django_assert_max_num_queries(11):
            stylist.get(address)


def test_a_buyer_sees_themes_appear_and_tidies_one(sentence_model, real_shop, new_page):
    texts = many(FAULTS["clasp"], 12) + many(FAULTS["small"], 6)
    rows = "".join(f'feedback,"{text}",M{n}\n' for n, text in enumerate(texts))
    real_shop.load("comments", f"kind,text,member\n{rows}")
    real_shop.python("from stylespace.core import people; people.invite('Buyer', ['admin'])")
    real_shop.serve()
    page = new_page(real_shop.sign_in_link("Buyer"))
    page.get_by_role("link", name="Insights").click()
    page.get_by_role("link", name="Runs small").click()
    page.get_by_label("Count its 6 comments under").select_option(index=1)
    page.get_by_role("button", name="Merge").click()
    page.get_by_label("Name").fill("Hard to put on")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Hard to put on")
    expect(page.locator(".figures")).to_contain_text("18of 18 comments")
