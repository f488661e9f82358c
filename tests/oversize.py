"""Input just past each limit, or as far past it as a small file can go, with the refusal it gets."""

import http.client
import io
import json
import struct
import sys
import zipfile
import zlib

import openpyxl
from PIL import Image

from stylespace.core import limits
from tests.processes import ROOT

MANAGE = str(ROOT / "manage.py")
# The `stylespace` command, with 1 GB of address space.
CAPPED = (
    sys.executable,
    "-c",
    "import os, resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)); "
    f"os.execv(sys.executable, [sys.executable, {MANAGE!r}, *sys.argv[1:]])",
)
SHEET = "xl/worksheets/sheet1.xml"


def zipped(files, method=zipfile.ZIP_DEFLATED, claimed=None):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        if claimed:
            archive.infolist()[-1].file_size = claimed
    return buffer.getvalue()


def workbook_parts(rows=(), **cells):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(buffer)
    archive = zipfile.ZipFile(buffer)
    return {name: archive.read(name) for name in archive.namelist()}


def _one_text_everywhere():
    parts = workbook_parts(A1="sku")
    text = b"<sst><si><t>" + b"x" * 150_000 + b"</t></si></sst>"
    rows = b'<row><c t="s"><v>0</v></c></row>' * 100_000
    sheet = b"<worksheet><sheetData>" + rows + b"</sheetData></worksheet>"
    return zipped(parts | {"xl/sharedStrings.xml": text, SHEET: sheet})


def vast_png():
    Image.new("L", (1, 1)).save(buffer := io.BytesIO(), "PNG")
    small = buffer.getvalue()
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


# Each is the kind, what makes the file, and a part of the refusal.
FILES = {
    "file size": ("products", lambda: bytes(limits.FILE_BYTES + 1), "larger than 200 MB"),
    "rows": ("members", lambda: b"member\n" + b"1\n" * limits.ROWS, "3,000,000 rows"),
    "quoted rows": ("members", lambda: b"member\n" + b'"1"\n' * limits.ROWS, "3,000,000 rows"),
    "columns": ("products", lambda: b"sku" + b",x" * limits.COLUMNS, "1,000 columns"),
    "row length": ("products", lambda: b"sku\n" + b"," * 150_000_000, "2,000,000 characters"),
    "cell length": (
        "products",
        lambda: b"sku,title\nA," + b"x" * (limits.CELL_CHARACTERS + 1),
        "200,000 characters",
    ),
    "XML nesting": ("products", lambda: b"<a>" * 1_000_000, "nested more than 20"),
    "XML entities": (
        "products",
        lambda: b'<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><a>&c;</a>',
        "not XML that can be read",
    ),
    "workbook unpacked": (
        "products",
        lambda: zipped(workbook_parts(A1="sku"), claimed=limits.WORKBOOK_BYTES),
        "more than 500 MB",
    ),
    "workbook's farthest cell": (
        "products",
        lambda: zipped(workbook_parts(A1="sku", XFD1048576="stray")),
        "too large",
    ),
    "workbook's shared text": ("products", _one_text_everywhere, "too large"),
    "zip unpacked": (
        "photos",
        lambda: zipped({"A.jpg": b""}, claimed=limits.ZIP_BYTES + 1),
        "more than 2,048 MB",
    ),
    "zip entries": (
        "photos",
        lambda: zipped(dict.fromkeys(map(str, range(100_001)), b""), zipfile.ZIP_STORED),
        "100,000 files",
    ),
    "zip method": ("photos", lambda: zipped({"A.jpg": b""}, zipfile.ZIP_BZIP2), "Deflate"),
}


def _photo(content):
    head = b'--edge\r\nContent-Disposition: form-data; name="photo"; filename="a.png"\r\n\r\n'
    kind = {"Content-Type": "multipart/form-data; boundary=edge"}
    return "POST", "products/A/photos/", head + content + b"\r\n--edge--\r\n", kind


def _json(body):
    return "POST", "events/", body, {"Content-Type": "application/json"}


# Each is what makes the request, and the refusal's status and a part of its text. The shop has “A”.
REQUESTS = {
    "upload size": (
        lambda: ("POST", "imports/", b"", {"Content-Length": str(2 * limits.FILE_BYTES)}),
        413,
        "exceeds",
    ),
    "JSON size": (lambda: _json(json.dumps(["x" * limits.JSON_BYTES])), 413, "2 MB"),
    "JSON depth": (lambda: _json("[" * 500_000 + "]" * 500_000), 400, "nested more than 20"),
    "page size": (lambda: ("GET", "products/?page_size=501", None, {}), 400, "500"),
    "pixels": (lambda: _photo(vast_png()), 400, "64 megapixels"),
    "photo size": (lambda: _photo(bytes(limits.PHOTO_BYTES + 1)), 400, "30 MB"),
}


def send(shop, token, method, path, body, headers):
    connection = http.client.HTTPConnection("127.0.0.1", shop.port, timeout=60)
    try:
        headers = headers | {"Authorization": f"Bearer {token}"}
        connection.request(method, f"/api/v1/{path}", body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()
