import io
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.tables.reading import decode
from tests.helpers import check, export, load, problems

pytestmark = pytest.mark.django_db
CLEAN = "sku,title,price\n000123,Crème Cuff,12.50\nNA,Women’s Hoop,8\n"
EXPECTED = [("000123", "Crème Cuff", "12.50"), ("NA", "Women’s Hoop", "8.00")]
SPELLINGS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Windows, under a remark": f"# Stock\n{CLEAN}".encode("cp1252"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title rows": f"Spring stock, all SKUs\n\n,,\n{CLEAN}",
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "typed headings": CLEAN.replace("sku,title,price", " SKU , Name, Price (EUR)"),
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,\n \n"),
    "pasted twice": CLEAN + CLEAN,
    "decomposed accents": CLEAN.replace("è", "e\u0300"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_file_reads_the_same_however_it_was_saved(name):
    load("products", SPELLINGS[name])
    assert export("products", "sku", "title", "price") == EXPECTED


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cf", "Cn"]), max_size=30))
def test_utf8_is_always_read_as_utf8(text):
    for whole in (f"sku,price\n{text},€5\n", text):
        assert decode(whole.encode())[0] == whole


def test_a_named_encoding_is_used():
    data = "sku,title\nA,Gold – plated\n".encode("mac_roman")
    assert "Gold Ð plated" in load("products", data).notes[0]
    load("products", data, encoding="mac_roman")
    assert export("products", "title") == [("Gold – plated",)]


def test_a_workbook_is_read_from_the_sheet_with_the_table():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Stock")
    for row in (
        ["Stock list"],
        [],
        ["sku", "price", "size", "listed_at"],
        ["000123", 1.234, 7.0, date(2026, 2, 1)],
        [456, 9],
    ):
        sheet.append(row)
    book.save(buffer)
    load("products", buffer.getvalue())
    assert export("products", "sku", "price", "size", "listed_at") == [
        ("000123", "1.23", "7", "2026-02-01T00:00:00Z"),
        ("456", "9.00", "", ""),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("title,price\nCuff,3\n", "the column “sku” is missing"),
        ("A,Cuff\n", "No row holds the column headings"),
        ("sku,price,Price\nA,1,2\n", "two columns are headed"),
        ('sku,title\nA,"Cuff\nB,Hoop\n', "row 2: a quotation mark"),
        (b"PK\x03\x04broken", "not a workbook"),
        ("<rss>" + "<a>" * 30, "nested"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "not XML that can be read"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(Refused, match=cause):
        check("products", content)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,Cuff,12,50", "more than the header's 3 cells"),
        ("A,Cu\0ff,1", "NUL"),
        ("Total,,20", "a total"),
        (",Cuff,1", "empty"),
    ],
)
def test_a_bad_row_says_why(row, cause):
    [problem] = problems("products", f"sku,title,price\nB,Hoop,1\n{row}\n")
    assert problem.startswith("row 3")
    assert cause in problem


def test_a_heap_of_accents_is_a_bad_cell():
    heap = "a" + "\u0301\u0316" * 90_000
    found = problems("products", f"sku,description,price\nA,{heap},\nB,,{heap}\nC,{'─' * 3_000},\n")
    assert ["accents" in found[0], "not a number" in found[1], len(found)] == [True, True, 2]


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    with pytest.raises(Refused, match="more than 2 rows"):
        check("products", CLEAN)


def test_an_error_cell_in_a_workbook_is_no_empty_cell():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["sku", "stock"])
    book.active.append(["A", "#REF!"])
    book.save(buffer)
    assert "“#REF!” is not a number" in problems("products", buffer.getvalue())[0]


def test_ids_that_a_program_took_for_numbers_are_the_same_ids():
    load("products", "sku\n7.0\n8\n")
    load("outfits", "outfit,sku\n1,7\n1.0,8.0\n")
    report = load("events", "member,sku,kind,at\n3.0,7.0,liked,2026-01-02\n3,8,liked,2026-01-02\n")
    load("votes", "sku,attribute,tagger,value\n7,Karat,5.0,9.0\n8,Karat,5,9.0\n")
    assert "In “member”, ids such as 12.0 are read as 12." in report.notes
    assert export("outfits", "outfit", "sku") == [("1", "7"), ("1", "8")]
    assert export("members", "member") == [("3",)]
    assert export("votes", "tagger", "value") == [("5", "9.0")] * 2


def test_an_id_that_really_ends_in_point_zero_is_kept():
    load("products", "sku\n2.0\n2.1\n")
    load("products", "sku,title\n2.0,Cuff\n")
    assert export("products", "sku", "title") == [("2.0", "Cuff"), ("2.1", "")]
