import pytest

from catalog.models import Attribute, Value
from catalog.taxonomy import index, starter
from tests.helpers import export, export_text, load, problems

pytestmark = pytest.mark.django_db


def test_the_starter_defines_over_a_hundred_values():
    starter.load()
    values = Value.objects.exclude(attribute__kind="yes-no")
    assert values.count() > 100
    assert (
        len({(value.attribute_id, value.definition) for value in values if value.definition})
        == values.count()
    )
    needed = "Chevron,Crystal cluster,Studded,Fringe,Perforated,Huggie,Jacket,Boho,Glam,Classic,Chic,Edgy"
    assert set(needed.split(",")) <= {value.name for value in values}


def test_an_export_imports_again_unchanged():
    starter.load()
    assert load("taxonomy", export_text("taxonomy")).summary.startswith("0 new, 0 changed")


def test_settings_may_stand_on_any_row_of_an_attribute():
    load(
        "taxonomy",
        "attribute,value,kind,categories,only_if,synonyms\n"
        'Cut,Oval,,,Stone,\nCut,Round,Several,"Rings, Earrings",,"circle, brilliant"\nStone,Opal,,,,\n',
    )
    assert export("taxonomy", "value", "kind", "categories", "only_if", "synonyms")[:3] == [
        ("", "several", "Earrings; Rings", "Stone", ""),
        ("Oval", "several", "Earrings; Rings", "", ""),
        ("Round", "several", "Earrings; Rings", "", "circle; brilliant"),
    ]


def test_a_condition_decides_when_an_attribute_applies():
    starter.load()
    taxonomy, colour = index.current(), Attribute.objects.get(name="Stone colour")
    assert not taxonomy.applies(colour, None, [])
    assert taxonomy.applies(colour, None, [Value.objects.get(name="Onyx").pk])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("A,x,one,\nA,y,several,", "another kind"),
        ("A,(none),,", "reserved"),
        ("A,maybe,yes-no,", "takes yes or no"),
        ("A,x,,B\nB,y,,A", "depend on itself"),
        ("A,x,,Missing", "must name one attribute"),
    ],
)
def test_contradictions_are_named(rows, cause):
    assert cause in problems("taxonomy", f"attribute,value,kind,only_if\n{rows}\n")[0]
