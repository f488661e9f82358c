import pytest
from django.db import transaction

from catalog import changes
from catalog.models import Category, Change, Keyword, Value
from catalog.taxonomy import restructuring
from stylespace.core.errors import Refused
from tests.helpers import export, export_text, load, tags_of

SHOP = """\
sku,category,keywords
A,Ear hoop,gold jewelry; silver jewelry
B,Ear stud,gold jewelry
C,,garnet
"""


@pytest.fixture(autouse=True)
def shop(db):
    load("products", SHOP)


def categories():
    return [name for (name,) in export("products", "category")]


def ids(model, *names):
    return [model.objects.get(name=name).pk for name in names]


def test_a_merge_outlasts_the_next_import_and_can_be_undone(admin):
    merge = {"category": ids(Category, "Ear hoop", "Ear stud"), "name": "Earrings"}
    admin.post("/catalogue/categories/", merge)
    assert load("products", SHOP).unchanged == 3
    assert categories() == ["Earrings", "Earrings", ""]
    admin.post(f"/changes/{Change.objects.get().pk}/undo/")
    assert categories() == ["Ear hoop", "Ear stud", ""]


def test_a_bulk_assignment_outlasts_the_next_import(admin):
    admin.post("/catalogue/change/?category=0", {"everything": "on", "category": "Rings"})
    assert load("products", SHOP).unchanged == 3
    assert categories() == ["Ear hoop", "Ear stud", "Rings"]


def test_an_old_name_in_a_file_finds_the_renamed_category(admin):
    admin.post(f"/catalogue/categories/{ids(Category, 'Ear hoop')[0]}/", {"name": "Hoops"})
    assert load("products", SHOP).unchanged == 3
    assert categories()[0] == "Hoops"


def test_an_undo_waits_for_a_later_change_to_be_undone(admin):
    address = f"/catalogue/categories/{ids(Category, 'Ear hoop')[0]}/"
    for name in ("Hoops", "Creoles"):
        admin.post(address, {"name": name})
    with pytest.raises(Refused, match="Undo that first"):
        changes.undo(Change.objects.earliest("pk"), admin.person)
    assert categories()[0] == "Creoles"


def test_keywords_become_tags_only_when_mapped_and_never_two_at_once(admin):
    load("taxonomy", "attribute,kind\nMetal,one\n")
    assert export("tags") == []
    for metal in ("Gold", "Silver"):
        mapping = {
            "keyword": ids(Keyword, f"{metal.lower()} jewelry"),
            "attribute": "Metal",
            "value": metal,
        }
        page = admin.post("/catalogue/keywords/", mapping, follow=True).text
    assert "1 product has keywords for several" in page
    load("products", "sku,keywords\nD,Silver Jewelry\n")
    assert [tags_of(sku) for sku in "ABD"] == [set(), {"Metal: Gold"}, {"Metal: Silver"}]
    admin.post(f"/changes/{Change.objects.latest('pk').pk}/undo/")
    assert [tags_of(sku) for sku in "ABD"] == [{"Metal: Gold"}, {"Metal: Gold"}, set()]


def test_another_shop_that_imports_the_exports_keeps_the_tidying(admin):
    kinds, tagged = ("taxonomy", "categories", "keywords", "products"), "sku,tags\nC,Gem: Garnets\n"
    with transaction.atomic():
        load("products", tagged)
        load("taxonomy", "attribute,value\nGem,Garnet\n")
        merge = {"category": ids(Category, "Ear hoop", "Ear stud"), "name": "Earrings"}
        admin.post("/catalogue/categories/", merge)
        admin.post(f"/catalogue/categories/{ids(Category, 'Earrings')[0]}/", {"name": "Ears"})
        mapping = {"keyword": ids(Keyword, "gold jewelry"), "attribute": "Metal", "value": "Gold"}
        admin.post("/catalogue/keywords/", mapping)
        *others, target = Value.objects.filter(name__startswith="Garnet").order_by("-name")
        restructuring.merge_values(others, target, None)
        exported = {kind: export_text(kind) for kind in kinds}
        transaction.set_rollback(True)
    for kind, text in exported.items():
        load(kind, text)
    load("products", SHOP + "D,Earrings,Gold Jewelry\n")
    load("products", tagged)
    assert categories() == ["Ears", "Ears", "", "Ears"]
    assert (tags_of("C"), tags_of("D")) == ({"Gem: Garnet"}, {"Metal: Gold"})
    assert export_text("taxonomy") == exported["taxonomy"]
