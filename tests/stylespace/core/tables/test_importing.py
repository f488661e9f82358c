from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from stylespace.core.models import Import
from stylespace.core.tables import importing
from stylespace.core.tables.kinds import IMPORTS
from tests.helpers import export, finish_short_jobs, load


@pytest.fixture
def upload(admin):
    def upload(text, kind="products"):
        file = SimpleUploadedFile("shop.csv", text.encode())
        address = admin.post("/files/", {"kind": kind, "file": file}).url
        finish_short_jobs()
        return address

    return upload


def decide(admin, address, action):
    admin.post(f"{address}decide/", {"action": action})
    finish_short_jobs()


def test_the_preview_shows_columns_and_bad_rows_and_writes_nothing(admin, upload):
    address = upload("SKU,Name,price,Shelf\nA,Cuff,5,top\nB,Hoop,<b>,low\n")
    page = admin.get(address).text
    assert "<dt>Name</dt><dd>→ title</dd>" in page
    assert "“&lt;b&gt;” is not a number" in page
    assert "Shelf" in page
    decide(admin, address, "import")
    assert export("products") == []
    decide(admin, address, "skip-invalid")
    assert export("products", "sku") == [("A",)]


def test_confirming_checks_the_file_again_only_if_the_shop_has_changed(admin, upload, monkeypatch):
    address = upload("sku,stock\nA,1\n")
    with monkeypatch.context() as patch:
        patch.delattr(importing, "check")
        decide(admin, address, "import")
    address = upload("sku,stock\nA,5\nB,5\n")
    load("products", "sku,size\nA,7\nA,8\n")
    decide(admin, address, "import")
    assert "more rows are bad now" in admin.get(address).text
    assert export("products", "sku", "stock") == [("A", "1"), ("A", "")]


def test_a_loss_that_the_preview_did_not_show_is_previewed_first(admin, upload):
    load("products", "sku,price\nA,1\n")
    address = upload("sku,price,stock\nA,2,\n")
    load("products", "sku,stock\nA,4\n")
    decide(admin, address, "import")
    assert "more would be lost now" in admin.get(address).text
    assert export("products", "stock") == [("4",)]
    decide(admin, address, "import")
    assert export("products", "stock") == [("",)]


def test_an_open_date_order_is_answered_on_the_page(admin, upload):
    address = upload("sku,listed_at\nA,01/02/2026\n")
    admin.post(address, {"dates": "day-first"})
    finish_short_jobs()
    decide(admin, address, "import")
    assert export("products", "listed_at") == [("2026-02-01T00:00:00Z",)]


def test_a_stopped_import_carries_on_from_its_cursor(admin, upload, monkeypatch):
    written, real = [], IMPORTS["members"]

    def apply(records, table, write):
        if write:
            written.append(records[0].code)
            assert written != ["m1", "m2"], "The disk is full."
        return real.apply(records, table, write)

    monkeypatch.setitem(IMPORTS, "members", replace(real, chunk=1, apply=apply))
    address = upload("member\nm1\nm2\nm3\n", "members")
    decide(admin, address, "import")
    assert "The disk is full." in admin.get(address).text
    decide(admin, address, "resume")
    assert written == ["m1", "m2", "m2", "m3"]
    assert export("members", "member") == [("m1",), ("m2",), ("m3",)]
    assert Import.objects.get().report["new"] == 3


def test_a_failed_import_is_discarded_with_its_file(admin, upload):
    address = upload("member\nm1\n", "members")
    Import.objects.update(state=Import.State.FAILED)
    file = Import.objects.get().file
    decide(admin, address, "discard")
    assert not Import.objects.exists()
    assert not file.storage.exists(file.name)
