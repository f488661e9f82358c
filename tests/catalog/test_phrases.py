"""Finding the taxonomy's values in text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog import phrases
from catalog.colour_names import colour_of
from catalog.taxonomy import index, starter
from tests.helpers import load


@pytest.fixture
def found(db):
    starter.load()
    load("taxonomy", "attribute,value,kind\nContains,Nickel,several\nContains,Lead,\nSize,S,one\n")
    taxonomy, known = index.current(), phrases.current()

    def find(text):
        return {
            "no " * mention.denied + taxonomy.label(meaning.value)
            for mention in known.find(text)
            for meaning in mention.meanings
            if meaning.attribute
        }

    return find


CASES = {
    "Gold-tone hoops": {"Gold", "Hoop"},
    "GOLDTONE": {"Gold"},
    "rose gold": {"Rose gold"},
    "14k Rose-Gold": {"Rose gold"},
    "14k, with a mother of pearl": {"Gold", "Mother-of-pearl"},
    "nickel-free": {"no Nickel"},
    "Nickel and lead free. Gold.": {"no Nickel", "no Lead", "Gold"},
    "gold, nickel free": {"Gold", "no Nickel"},
    "free of nickel": {"no Nickel"},
    "in silver free shipping": {"Silver"},
    "GP studs": {"Gold", "Stud"},
    "Amy's hoops, size S": {"Hoop"},
    "pave butterflies": {"Pavé", "Butterfly"},
    "tiger’s eye": {"Tiger's eye"},
    "non-adjustable gold": {"no Adjustable", "Gold"},
    "goldfish and starlings": set(),
    "something gold for a wedding, no hoops": {"Gold", "no Hoop"},
    "no hoops, gold please": {"no Hoop", "Gold"},
    "no hoops, studs or pearls": {"no Hoop", "no Stud", "no Pearl"},
    "I don't like hoops but studs are fine": {"no Hoop", "Stud"},
    "anything but silver": {"no Silver"},
    "nothing but silver": {"Silver"},
    "I can't get enough pearls": {"Pearl"},
    "studs instead of hoops": {"Stud", "no Hoop"},
    "Adjustable: No. Gold plated: no. Silver: no nickel": {
        *("no Adjustable", "no Gold", "Silver", "no Nickel")
    },
    "just enough gold": {"Gold"},
    "diamond-cut white gold": {"Polished", "Silver"},
}


def test_values_are_found_as_people_write_them(found):
    assert {text: found(text) for text in CASES} == CASES


def test_only_a_plain_statement_says_that_there_is_none(found):
    said = {
        "Material: silver\nStone: None\nWarranty: 2 years": ["Stone: None"],
        "No stones, and without clasp": ["No stones", "without clasp"],
        "No stone unturned. It never goes out of style. Stone: no glue": [],
        "Birth stone: none. Adjustable: no. With or without stones.": [],
        "Clasp - n/a": ["Clasp - n/a"],
    }
    assert {text: [words for _, words in phrases.current().lacks(text)] for text in said} == said


def test_the_words_that_matched_come_from_the_text(found):
    pieces = st.sampled_from(
        ["gold", "no", "free", "rose", ",", "or", "14k", "-", "é", "\n", "but"]
    )

    @given(st.lists(pieces | st.text(max_size=3)).map(" ".join))
    def holds(text):
        assert all(m.words and m.words in text for m in phrases.current().find(text))

    holds()


def test_only_colours_have_a_colour():
    assert colour_of("Gold leaf") is colour_of("Lobster") is colour_of("") is None
    assert colour_of("Navy blue") == colour_of("navy") != colour_of("blue")
    assert sum(colour_of("Pastel Green")) > sum(colour_of("Green")) > sum(colour_of("Dark green"))
