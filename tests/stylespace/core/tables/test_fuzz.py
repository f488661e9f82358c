"""Every importer, on good files with odd cells put in and bytes spoiled. None may crash."""

import csv
import io
import os
import random
import re
from xml.sax.saxutils import escape

import pytest
from django.db import transaction

from stylespace.core import images
from stylespace.core.errors import Refused
from stylespace.core.tables import importing
from stylespace.core.tables.kinds import EXPORTS, IMPORTS
from tests.catalog.files import test_shop_formats as formats
from tests.helpers import check, export, export_text, load, picture
from tests.oversize import SHEET, workbook_parts, zipped

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "20"))
PRODUCTS = """\
sku,title,category,brand,description,price,tags,keywords,image,status,listed_at,size,colour,options,variant_sku,stock
A,Cuff,Rings,Acme,Wide,30,Metal: Gold; Style: Boho,new; sale,a.jpg,active,2026-01-02,7,Red,Fit: Slim,A-7,2
A,,,,,35,,,,,,8,Red,,A-8,1
B,Hoop,Earrings,,,9.50,Metal: Brass,,https://shop.invalid/b.jpg,draft,,,,,,
"""
TABLES = {
    "products": PRODUCTS.replace("Cuff", "Band"),
    "products shopify": formats.OLD + formats.SHOPIFY,
    "products woocommerce": formats.WOO,
    "products google": formats.TABBED.replace("\t", ","),
    "taxonomy": "attribute,value,kind,categories,definition,synonyms,only_if,status,former_names\n"
    "Stone,,several,Rings,Set in,,Metal: Gold,active,Gem\nStone,Opal,,,Milky,fire opal,,,opals\n"
    "Metal,Brass,one,,,,,retired\nHinged,,yes-no,,,,Stone,\n",
    "categories": "category,includes\nRings,Bands; Earrings\nCuffs,\nWrist,Cuffs\n",
    "keywords": "keyword,attribute,value\nsale,Metal,Gold\nnew,Occasion,\nold,,\n",
    "votes": "sku,attribute,tagger,value,about,reason,at\nA,Metal,Ann,Gold,,,2026-01-02\n"
    "A,Style,Bea,(none),Boho,,\nB,Stone,Ann,Opal,,,\nB,Stone,Ann,Jet,,,\n",
    "members": "member,name,sizes,budget,exclusions,status,interval\n"
    "M1,Ann,Rings: 7,50,Category: Earrings; Metal: Brass,active,30\nM2,,,,,paused,\n",
    "events": "member,sku,kind,at\nM1,A,liked,2026-01-02 10:00\nM3,B,viewed,13/01/2026\n",
    "outfits": "outfit,sku\n1,A\n1,B\nGala,A\n",
    "comments": "member,sku,kind,text,at,rating\nM1,A,feedback,Lovely,2026-01-02,4\n,,request,Gold,,\n",
}
ODD = [
    *"""0 -1 -0 1.0 1.5 1,234 1e9 1e99 1E+15 9e-99 NaN inf ² ١٢ ½ 99999999999999 999999999999.999
    ($5) : ; ;; :: a: :a \\ \\; , | > >> / .. ../x ' '' " = =1+1 # * ( < <p <![x &#0; &#xD800;
    &#99999999999; ß İ ǆ ﷺ 😀 \0 \u202e \u200b \ufeff \u0301 \x85 \x1f \uffff (none) (unsure) yes no yes-no
    several one retired variation variable id:1 id:3 Metal Stone Gold Category A B r Size Title
    0001-01-01 9999-12-31 2026-02-30 1901-01-01T00:00+23:59 2026-01-01T00:00+99:00 24:00 12/13/14
    http:// http://[ https://a:b/ file:///x #N/A Total""".split(" "),
    *["", " ", "\n", "\r", "\t", "Metal: Gold; Metal: gold", "Metal:", "Stone: Opal", "Rings: ,"],
    *[
        "1 Jan 2026 10:00 +9999",
        "x" * 150,
        "x" * 255,
        "x" * 256,
        "ﷺ" * 100,
        "9" * 5_000,
        "a: b; " * 300,
    ],
]
ODD = [cell.removesuffix("\n") if len(cell) > 1 else cell for cell in ODD]


def odd_rows(table, dice):
    rows = list(csv.reader(io.StringIO(table)))
    for _ in range(dice.randint(1, 4)):
        row, other = dice.choice(rows[1:] if dice.random() < 0.9 else rows), dice.choice(rows)
        at, move = dice.randrange(len(row)), dice.random()
        if move < 0.7:
            row[at] = dice.choice(["", "", row[at], dice.choice(ODD)]) + dice.choice(ODD)
        elif move < 0.8:
            row[at] = dice.choice(other)
        elif move < 0.87:
            rows.insert(dice.randint(1, len(rows)), list(row))
        elif move < 0.92:
            del row[at + 1 :]
        else:
            rows = [own[:at] + own[at + 1 :] or [""] for own in rows]
    return rows


def spoiled(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(data))
        data[at : at + dice.choice([0, 1, 1, 1, 4])] = dice.choice([dice.randbytes(1), b"\xff" * 4])
    return bytes(data)


def as_csv(table, dice):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=dice.choice(",,;\t")).writerows(odd_rows(table, dice))
    data = buffer.getvalue().encode(dice.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), "replace")
    return spoiled(data, dice) if dice.random() < 0.15 else data


def as_xml(table, dice):
    header, *rows = odd_rows(table, dice)
    items = (
        "".join(f"<{name}>{escape(cell)}</{name}>" for name, cell in zip(header, row, strict=False))
        for row in rows
    )
    data = f"<rss><item>{'</item><item>'.join(items)}</item></rss>".encode()
    return spoiled(data, dice) if dice.random() < 0.2 else data


def as_workbook(table, dice):
    parts = workbook_parts(csv.reader(io.StringIO(table)), F2=30, K2=46_000, P2=2)
    number = dice.choice(["1e308", "inf", "NaN", "-0", "1e-320", "1e15", "x", ""])
    cell = dice.choice([rb"<v>30<", rb"<v>46000<", rb"<v>2<"])
    parts[SHEET] = re.sub(cell, f"<v>{number}<".encode(), parts[SHEET])
    if (move := dice.random()) < 0.3:
        name = dice.choice([SHEET, *parts])
        parts[name] = spoiled(parts[name], dice)
    return spoiled(zipped(parts), dice) if move > 0.7 else zipped(parts)


def as_photos(_, dice):
    photo = picture(form=dice.choice(images.FORMATS), size=(8, 8))
    data = zipped({"A.jpg": spoiled(photo, dice), f"B/{dice.choice(ODD)}é.png": photo})
    return spoiled(data, dice) if dice.random() < 0.6 else data


FORMS = {name: (as_csv, table, ROUNDS) for name, table in TABLES.items()} | {
    "products xml": (as_xml, TABLES["products google"], ROUNDS),
    "products xlsx": (as_workbook, TABLES["products"], ROUNDS // 4),
    "photos": (as_photos, "", ROUNDS),
}


def test_no_kind_of_file_is_left_out():
    assert {name.split()[0] for name in FORMS} == set(IMPORTS)


@pytest.mark.parametrize("name", FORMS)
def test_a_file_is_refused_or_written_and_its_export_imports_again(db, name):
    load("products", PRODUCTS)
    kind, (make, table, rounds) = name.split()[0], FORMS[name]
    faults, written = {}, 0
    for seed in range(rounds):
        data = make(table, random.Random(seed))
        try:
            with transaction.atomic():
                try:
                    checked = check(kind, data)
                except Refused:
                    continue
                importing.write_now(checked, "file")
                written += bool(checked.records)
                if kind in EXPORTS and export(kind):
                    again = check(kind, export_text(kind)).table.report
                    assert not (again.problems or again.new or again.changed), (
                        again.problems or again.changes
                    )
                transaction.set_rollback(True)
        except Exception as error:
            faults.setdefault(f"{type(error).__name__}: {str(error)[:150]}", (seed, data[:600]))
    assert not faults
    assert written
