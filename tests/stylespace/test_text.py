"""Markup, formulas, newlines, NUL and right-to-left text stay text, wherever they are put."""

import csv
import io
import logging
import re

import pytest
from django.apps import apps
from django.db.models import CharField, F, TextField, Value
from django.db.models.functions import Concat

from catalog import signals
from stylespace.core import logs, stamps
from stylespace.core.audit.actions import Action
from stylespace.core.audit.watching import Watch
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import KINDS
from stylespace.core.jobs.running import finish_owed
from stylespace.core.models import Stamp
from stylespace.core.tables.kinds import EXPORTS
from tests.helpers import check, export, export_text, load
from tests.stylespace.furnishing import ROUTES, existing, furnish

ODD = "=1+1\"' onx=1><x-y>{{7}}\r\n@a\u202eשלום"
# Text fields that hold nothing that a person typed.
OURS = re.compile(
    r"(Stamp|Renewal|Part|Stage|Encoding|Embedding|Reading|(Photo)?Comparison|Report|Guesses|SetAside|Showing)\..*"
    r"|.*\.(password|key|digest|cover|lease|model|file|salt|matched|kind|side|strategy|page|cause)"
    r"|Job\.(name|setup)|Shop\.currency|Entry\.about|Import\.folder|Duplicate\..*|Wording\.subject"
)


def fill_every_text_field():
    for model in apps.get_models():
        for field in model._meta.fields:
            typed = type(field) in (CharField, TextField) and not field.choices
            ours = model._meta.app_label not in ("core", "catalog", "tagging", "recommender")
            if typed and not ours and not OURS.fullmatch(f"{model.__name__}.{field.name}"):
                model._base_manager.update(
                    **{field.name: Concat(Value(ODD), F(field.name), output_field=TextField())}
                )
    apps.get_model("catalog.Value").objects.update(synonyms=[ODD])
    apps.get_model("recommender.Theme").objects.update(keywords=[ODD])
    for name in Stamp.objects.values_list("name", flat=True):
        stamps.renew(name)
    signals.products_changed()
    for name in KINDS:  # Reports, maps and reasons keep copies of names.
        want(name)
    finish_owed()


def test_odd_text_in_every_field_stays_text_on_every_page_and_download(admin):
    furnish()
    Watch(Action("products", "Edited"), {}).record("page", admin.person.pk)
    # The API's addresses hold SKUs, and its JSON is never taken for a page.
    paths = [existing(route) for route in ROUTES if not re.search("^api/|token>", route)]
    fill_every_text_field()
    faults, pages, tables = [], 0, 0
    for path in paths + [f"/files/{name}.csv" for name in EXPORTS]:
        for query in ({}, {"format": "csv"}, {"q": ODD}):
            response = admin.get(path, query)
            kind, body = response.get("Content-Type", ""), response.getvalue()
            assert response.status_code in (200, 302, 400, 405), path
            assert re.fullmatch(
                r'(\w+; filename="[\w.-]+")?', response.get("Content-Disposition", "")
            )
            if kind.startswith("text/html"):
                pages += b"&lt;x-y&gt;" in body
                tags = re.sub(rb'(?s)type="application/json">.*?</script>', b"", body)
                if b"<x-y" in body or b"' onx" in tags:
                    faults.append(f"Markup on {path}")
            elif kind.startswith("text/csv"):
                header, *rows = csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))
                tables += b"'=1+1" in body
                cells = (cell for row in (header, *rows) for cell in row)
                if any(re.match(r"[=+@\t\r]|-(?![\d.]+$)", cell) for cell in cells):
                    faults.append(f"A formula in {path}")
                if any(len(row) != len(header) for row in rows):
                    faults.append(f"A broken row in {path}")
                if not query:
                    break
    assert not faults
    assert pages > 150
    assert tables > 25


@pytest.mark.parametrize("text", ["=1+1", "'=1", "''@a", "-x", '+<b>"a",\u202eשלום', "'a"])
def test_every_export_imports_into_the_same_shop_and_changes_nothing(db, text):
    files = {
        "products": {"sku": text, "title": text, "category": text, "brand": text, "size": text}
        | {"description": f"{text}\n{text}", "tags": f"{text}: {text}", "keywords": text},
        "taxonomy": {"attribute": text, "value": text, "definition": text, "synonyms": f"{text}s"},
        "votes": dict.fromkeys(["sku", "attribute", "tagger", "value"], text),
        "members": {"member": text, "name": text},
        "events": {"member": text, "sku": text, "kind": "liked", "at": "2026-01-02"},
        "comments": {"member": text, "sku": text, "kind": "feedback", "text": f"{text}\n{text}"},
        "outfits": {"outfit": text, "sku": text},
    }
    for kind, row in files.items():
        buffer = io.StringIO()
        guarded = (re.sub(r"^(?='*[-=+@])", "'", cell) for cell in row.values())
        csv.writer(buffer).writerows([row, guarded])
        load(kind, buffer.getvalue())
    assert apps.get_model("catalog.Product").objects.get().description == f"{text}\n{text}"
    assert apps.get_model("recommender.Member").objects.get().name == text
    for kind in files:
        assert not any(re.match("[-=+@]", cell) for row in export(kind) for cell in row.values())
        report = check(kind, export_text(kind)).table.report
        assert (report.new, report.changed, report.bad) == (0, 0, 0), kind
        assert report.unchanged


def test_a_nul_in_any_form_is_refused_before_it_is_stored(admin):
    for path in ("/sign-in/", "/people/invite/", "/members/new/"):
        response = admin.post(path, {"username": "a", "password": "b", "name": "a\0b"})
        assert (response.status_code, "NUL" in response.text) == (400, True)


def test_text_cannot_forge_a_log_line_or_steer_a_terminal():
    forged = "a\nERROR forged\x1b[2J\u202e\0"
    record = logging.makeLogRecord({"msg": "Failed: %s", "args": (forged,)})
    record.exc_info = (ValueError, ValueError(forged), None)
    first, *rest = logs.Formatter().format(record).split("\n")
    assert first == r"Failed: a\nERROR forged\x1b[2J\u202e\x00"
    assert all(line.startswith("  ") and line.isprintable() for line in rest)
