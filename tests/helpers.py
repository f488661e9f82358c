"""Short ways to fill and read a shop in the test database."""

import csv
import io

from PIL import Image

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
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, form, **options)
    return buffer.getvalue()
