import pytest
from django.core.files.storage import default_storage
from django.db import transaction

from recommender.candidates.lists import STRATEGIES
from recommender.engine import style
from recommender.models import Member, Stage
from recommender.space import jobs
from stylespace.core import tokens
from stylespace.core.errors import Refused
from stylespace.core.jobs.running import finish_owed
from tests.helpers import export, export_text, load, problems

pytestmark = pytest.mark.django_db
LOOKS = {"g": "Metal: Gold; Motif: Chevron", "s": "Metal: Silver; Motif: Star", "b": "Metal: Brass"}


def events(*rows):
    load("events", "member,sku,kind,at\n" + "".join(f"{row},2026-05-01\n" for row in rows))


def listed(member="m", *columns):
    rows = export("recommendations", "member", *(columns or ["sku"]))
    return [row[1:] if columns else row[1] for row in rows if row[0] == member]


@pytest.fixture
def shop():
    rows = [f"{look}{n},Piece {look}{n},{tags}" for look, tags in LOOKS.items() for n in range(20)]
    load("products", "sku,title,tags\n" + "\n".join(rows))
    finish_owed()


def test_neighbours_of_what_she_loved_come_first_with_their_reason(shop):
    events("m,g0,loved")
    candidates = listed("m", "sku", "reason")
    assert len(candidates) == 40
    assert {sku[0] for sku, _ in candidates[:2]} == {"g"}
    assert candidates[0][1] == "Like the Piece g0 she loved: gold, chevron"


def test_of_equally_similar_pieces_the_popular_one_comes_first(shop):
    events("m,g0,loved", "a,g7,purchased", "b,g7,purchased")
    finish_owed()
    assert listed()[0] == "g7"


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_gives_forty_with_reasons_however_little_history_there_is(
    shop, stylist, strategy
):
    events("m,g0,loved", "m,s1,disliked")
    for adventure in (0, 1):
        answer = stylist.get(
            f"/api/v1/members/m/recommendations/?strategy={strategy}&adventure={adventure}"
        ).json()
        assert len({piece["sku"] for piece in answer if piece["reason"]} - {"g0", "s1"}) == 40


def test_what_she_may_not_have_is_left_out_at_once(shop):
    events(
        "m,g0,loved",
        "m,g1,disliked",
        "m,g2,received",
        "m,g3,purchased",
        "m,g4,wishlisted",
        "m,g5,viewed",
    )
    load("products", "sku,stock,status\ng6,0,active\ng7,1,draft\ng8,1,archived\n")
    assert {f"g{n}" for n in range(9)} & set(listed()) == {"g5"}
    assert len(set(listed())) == 40
    assert not {"g6", "g7", "g8"} & {sku for (sku,) in export("similar", "similar_sku")}


def test_her_wish_list_stands_beside_the_candidates(shop, stylist):
    events("m,g4,wishlisted")
    page = stylist.get(Member.objects.get().get_absolute_url()).text
    candidates, aside = page.split('id="wish-list"')
    assert "<bdi>Piece g4</bdi>" in aside
    assert "<bdi>Piece g4</bdi>" not in candidates


def test_a_new_member_gets_a_full_varied_list(shop):
    load("members", "member\nm\n")
    assert len(listed()) == 40
    assert {sku[0] for sku in listed()[:3]} == set(LOOKS)


@pytest.mark.parametrize("products", [0, 1, 50])
def test_empty_and_untagged_catalogues_work(products):
    load("products", "sku\n" + "\n".join(f"p{n}" for n in range(products)))
    load("members", "member\nm\n")
    finish_owed()
    assert len(listed()) == min(products, 40)
    assert len(export("similar")) == products * min(10, max(products - 1, 0))


def test_a_failed_build_leaves_the_last_good_one_serving(shop, monkeypatch):
    events("m,g0,loved")
    monkeypatch.setattr(style, "place", lambda *_: 1 / 0)
    load("products", f"sku,tags\ng0,{LOOKS['s']}\n")
    with pytest.raises(Refused):
        finish_owed()
    assert listed()[0][0] == "g"
    monkeypatch.undo()
    finish_owed()
    assert listed()[0][0] == "s"


def test_a_damaged_snapshot_is_built_again(shop):
    events("m,s0,loved")
    with default_storage.open(Stage.objects.filter(name="style-space").last().file, "wb") as file:
        file.write(b"PK\x03\x04")
    assert len(listed()) == 40
    finish_owed()
    assert listed()[0][0] == "s"


def test_the_api_gives_the_same_list(shop, client):
    events("m,g0,loved")
    headers = {"Authorization": f"Bearer {tokens.issue('site', 'storefront')}"}
    answer = client.get("/api/v1/members/m/recommendations/", headers=headers).json()
    assert [piece["sku"] for piece in answer] == listed()


def test_events_import_once_and_export_as_they_were(shop):
    events("m,g0,Loved", "m,G1,bought", "m,g0,loved")
    assert export("events", "sku", "kind") == [("g0", "loved"), ("g1", "purchased")]
    assert load("events", export_text("events")).unchanged == 2
    assert (
        "Import the products first"
        in problems("events", "member,sku,kind,at\nm,x,liked,2026-01-01")[0]
    )


def test_an_event_takes_its_time_from_a_column_of_its_own(shop):
    load("events", "member,sku,kind,date,time\nm,g0,liked,2026-05-01,15:00\n")
    assert export("events", "at") == [("2026-05-01T15:00:00Z",)]
    assert "year first or last" in problems("events", "member,sku,kind,at\nm,g0,liked,26-01-15")[0]


def test_the_lists_owe_nothing_to_the_order_in_which_a_shop_was_loaded():
    rows = [f"{look}{n},Piece,{tags}" for look, tags in LOOKS.items() for n in range(20)]
    liked = [f"m{n % 7},{row.partition(',')[0]},liked" for n, row in enumerate(rows[::2])]
    found = []
    for step in (1, -1):
        with transaction.atomic():
            load("products", "sku,title,tags\n" + "\n".join(rows[::step]))
            load("members", "member\n" + "\n".join([f"m{n}" for n in range(8)][::step]))
            events(*liked)
            finish_owed(only=jobs.FOR_LISTS)
            found.append(
                export("recommendations", "member", "sku") + export("similar", "similar_sku")
            )
            transaction.set_rollback(True)
    assert found[0] == found[1]
