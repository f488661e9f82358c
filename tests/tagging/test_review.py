import pytest

from tagging import review
from tagging.models import Ruling
from tests.helpers import export, export_text, finish_short_jobs, load, problems, tags_of
from tests.tagging.conftest import product, value

pytestmark = pytest.mark.usefixtures("shop")
HEADER = "sku,attribute,tagger,value\n"


def statuses(sku):
    return [row[1:] for row in export("tags", "sku", "value", "source", "status") if row[0] == sku]


def decide(admin, sku, name, seen=0):
    metal = value("Metal", name)
    return admin.post(
        f"/review/{product(sku).pk}/{metal.attribute_id}/",
        {"answer": metal.pk, "seen": seen, "at": 0},
    )


def test_a_tie_waits_for_a_reviewer_whose_decision_stands(admin, ann, bea, cy):
    ann.answer("A", {"Metal": "Gold"})
    bea.answer("A", {"Metal": "Silver"})
    assert statuses("A")[0][1:] == ("consensus", "disputed")
    assert {choice["label"] for choice in admin.get("/review/").context["choices"]} == {
        "Gold",
        "Silver",
    }
    decide(admin, "A", "Silver")
    cy.answer("A", {"Metal": "Gold"})
    finish_short_jobs()
    assert (statuses("A"), review.waiting()) == ([("Silver", "reviewer", "accepted")], [])
    admin.post(f"/review/rulings/{Ruling.objects.get().pk}/undo/")
    finish_short_jobs()
    assert statuses("A") == [("Gold", "consensus", "accepted")]


def test_two_reviewers_never_overwrite_each_other(admin):
    decide(admin, "A", "Silver")
    decide(admin, "A", "Gold")
    assert tags_of("A") == {"Metal: Silver"}


def test_anyone_can_flag_a_tag_until_it_is_decided(admin, stylist, ann):
    ann.answer("A", {"Metal": "Gold"})
    stylist.post(
        f"/catalogue/{product('A').pk}/flag/",
        {"attribute": value("Metal", "Gold").attribute_id, "note": "Too pale"},
    )
    assert "Too pale" in admin.get("/review/").text
    decide(admin, "A", "Gilt")
    assert review.waiting() == []


def test_reliable_taggers_outweigh_careless_ones_but_never_a_unanimous_answer():
    metals = ["Gold", "Gilt", "Silver"]
    load("products", "sku\n" + "\n".join(f"p{n}" for n in range(90)))
    rows = [f"p{n},Metal,good{k},{metals[n % 3]}" for n in range(90) for k in range(3)]
    rows += [
        f"p{n},Metal,bad{k},{metals[n // 3 ** (k + 1) % 3]}" for n in range(90) for k in range(2)
    ]
    rows += [
        "A,Metal,good0,Gold",
        "A,Metal,bad0,Silver",
        "A,Metal,bad1,Silver",
        "B,Metal,bad0,Gilt",
    ]
    load("votes", HEADER + "\n".join(rows))
    finish_short_jobs()
    assert statuses("A") == [("Gold", "consensus", "disputed")]
    assert statuses("B") == [("Gilt", "consensus", "accepted")]


VOTES = (
    HEADER
    + "A,Motif,ann,Star\nA,motif,ANN,Moon\nA,Motif,new,(none)\nB,Motif,ann,(Unsure)\nA,Metal,ann,gold\n"
)


def test_votes_import_once_and_export_as_they_were():
    assert load("votes", VOTES).new == 4
    assert export("votes", "sku", "attribute", "tagger", "value") == [
        ("A", "Metal", "ann", "Gold"),
        ("A", "Motif", "ann", "Moon"),
        ("A", "Motif", "ann", "Star"),
        ("A", "Motif", "new", "(none)"),
        ("B", "Motif", "ann", "(unsure)"),
    ]
    assert load("votes", VOTES).unchanged == load("votes", export_text("votes")).unchanged == 4
    assert tags_of("B") == set()


def test_a_tagger_from_a_file_cannot_sign_in(client):
    load("votes", VOTES)
    assert client.post("/sign-in/", {"username": "new", "password": "!"}).status_code == 200
    assert client.get("/tag/").status_code == 302


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("A,Metal,t,Gold\nA,Metal,t,Silver", "takes one value"),
        ("A,X,t,(none)\nA,X,t,y", "answers “(none)”"),
        ("A,X,t,", "empty"),
    ],
)
def test_a_contradictory_vote_is_a_bad_row(rows, cause):
    assert cause in problems("votes", HEADER + rows)[0]


def test_agreement_is_undefined_rather_than_nought_or_one(admin, ann, bea):
    ann.answer("A", {"Metal": "Gold", "Stone": "Opal"})
    finish_short_jobs()
    assert "A second tagger is needed" in admin.get("/agreement/").text
    bea.take()
    bea.answer("A", {"Metal": "Gold", "Stone": "unsure"})
    finish_short_jobs()
    assert export("agreement", "attribute", "products", "agreement", "alpha", "fleiss_kappa") == [
        ("Metal", "1", "1.000000", "", ""),
        ("Stone", "0", "", "", ""),
    ]
    assert "Undefined: every answer was the same" in admin.get("/agreement/").text


def test_a_change_of_mind_after_seeing_the_tags_leaves_agreement_as_it_was(ann, bea):
    ann.answer("A", {"Metal": "Gold"})
    bea.take()
    bea.answer("A", {"Metal": "Silver"})
    bea.answer("A", {"Metal": "Gold"}, chosen=True)
    assert statuses("A") == [("Gold", "consensus", "accepted")]
    assert export("agreement", "agreement") == [("0.000000",)]


def test_confused_pairs_and_agreement_before_and_after_an_edit(admin):
    def votes(numbers, second):
        load("products", "sku\n" + "\n".join(f"p{n}" for n in numbers))
        types = ["Huggie", "Jacket"]
        load(
            "votes",
            HEADER
            + "".join(
                f"p{n},Type,a,{types[n % 2]}\np{n},Type,b,{types[second(n)]}\n" for n in numbers
            ),
        )

    votes(range(20), lambda n: n // 2 % 2)
    load("taxonomy", "attribute,value,definition\nType,Huggie,Touches the lobe.\n")
    votes(range(20, 40), lambda n: n % 2)
    finish_short_jobs()
    page = admin.get(f"/agreement/{value('Type', 'Huggie').attribute_id}/")
    [(wording, before, after)] = page.context["edits"]
    assert (wording.subject, before["agreement"], after["agreement"]) == ("Huggie", 0.5, 1)
    assert "Jacket against Huggie" in page.text
    assert "Jacket against Huggie" in admin.get("/agreement/").text
    pairs = admin.get("/agreement/taggers/").context["pairs"]
    assert [tuple(pair.values()) for pair in pairs] == [("a", "b", 40, 0.75, 0.5)]
