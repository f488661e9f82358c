"""Short ways to fill and read a shop in the test database."""

import csv
import io
import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from stylespace.core import images, tokens
from stylespace.core.jobs.registry import KINDS, LONG
from stylespace.core.jobs.running import finish_owed
from stylespace.core.tables import importing
from stylespace.core.tables.kinds import EXPORTS
from stylespace.core.tables.table import Spelling
from stylespace.core.tables.writing import csv_lines


def check(kind, content, folder=None, **spelling):
    data = content.encode() if isinstance(content, str) else content
    return importing.check(kind, data, Spelling(**spelling), folder)


def load(kind, content, folder=None, bad=0, **spelling):
    checked = check(kind, content, folder, **spelling)
    report = checked.table.report
    assert report.bad == bad, report.problems
    importing.write_now(checked, "file.csv")
    return report


def finish_short_jobs():
    """All but the maps, the learning and the reports, which would take most of a test's time."""
    finish_owed(only=[name for name, kind in KINDS.items() if kind.queue != LONG])


def problems(kind, content):
    return [str(problem) for problem in check(kind, content).table.report.problems]


def export_text(kind):
    return "".join(csv_lines(EXPORTS[kind].header, EXPORTS[kind].default_rows()))


def export(kind, *columns):
    rows = list(csv.DictReader(io.StringIO(export_text(kind), newline="")))
    return [tuple(row[name] for name in columns) for row in rows] if columns else rows


def tags_of(sku):
    return {f"{row['attribute']}: {row['value']}" for row in export("tags") if row["sku"] == sku}


def picture(colour="gold", form="JPEG", size=(60, 40), **options):
    images.add_heic()
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, form, **options)
    return buffer.getvalue()


class Api:
    """A program that holds a token. Each call asserts its status, and gives the JSON."""

    def __init__(self, role="admin", name="program"):
        self.client = Client(headers={"Authorization": f"Bearer {tokens.issue(name, role)}"})

    def __call__(self, method, path, status=None, /, **body):
        data = body if method == "get" else json.dumps(body)
        options = {} if method == "get" else {"content_type": "application/json"}
        response = getattr(self.client, method)(f"/api/v1/{path}", data, **options)
        assert response.status_code in ([status] if status else [200, 201, 204]), response.content
        return response.json() if response.content else None

    def listed(self, path, field, /, **query):
        return [row[field] for row in self("get", path, **query)["results"]]

    def upload(self, path, field, content, **more):
        sent = {field: SimpleUploadedFile("upload", content), **more}
        return self.client.post(f"/api/v1/{path}", sent)
