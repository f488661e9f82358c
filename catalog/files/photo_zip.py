"""A zip of photos named by sku: R100.jpg, R100-2.jpg, R100_side.png or R100/any.jpg."""

import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import PurePosixPath

from catalog import photos
from catalog.files.skus import Skus
from catalog.models import Photo
from stylespace.core import bulk, images, limits
from stylespace.core.errors import Refused
from stylespace.core.plurals import count_of
from stylespace.core.tables import zips
from stylespace.core.tables.kinds import ImportKind
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import Layout, Source, Table


@dataclass
class _Entry:
    row: int
    archive: zipfile.ZipFile
    name: str
    product: int
    digest: str = ""

    def read(self) -> bytes:
        try:
            with self.archive.open(self.name) as file:
                return images.read_limited(file)
        except zips.DAMAGE as error:
            raise Refused(f"It cannot be unpacked ({error}).") from None


def _open(data: bytes) -> zipfile.ZipFile:
    try:
        return zips.open_zip(data, limits.ZIP_BYTES)
    except zips.DAMAGE:
        raise Refused("Photos are imported as a zip file, and this is not one.") from None


def _unpack(data: bytes) -> Source:
    litter = re.compile(r"(^|/)(\.|__MACOSX/|Thumbs\.db$)|/$")
    names = {name for name in _open(data).namelist() if not litter.search(name)}
    in_order = sorted(names, key=lambda name: (name.rpartition(".")[0].zfill(300), name))
    return lambda: [["file"], *([name] for name in in_order)]


def _product(name: str, skus: Skus) -> int | None:
    path = PurePosixPath(name.replace("\\", "/"))
    # Only a short number or a word is a suffix: R100-07 may be a colour that we do not stock.
    bare = re.sub(r"(?:_\d\d?|[-_ ](?:[1-9]\d?|[a-zA-Z]+)| ?\(\d+\))$", "", path.stem)
    return skus.find(path.parent.name) or skus.find(path.stem) or skus.find(bare)


def _read(table: Table) -> list[_Entry]:
    archive, skus, entries = _open(table.data), Skus(), []
    table.report.row_noun, table.report.used = "file", []
    for number, name in table.parse(lambda row: (row.number, row.cells[0])):
        try:
            if (product := _product(name, skus)) is None:
                raise Refused("Its name is no product's SKU.")
            entry = _Entry(number, archive, name, product)
            entry.digest = images.digest_of(data := entry.read())
            images.check(data)
            entries.append(entry)
        except Refused as refusal:
            _pass_over(name, refusal, table)
    matched = count_of(len({entry.product for entry in entries}), "product")
    table.note(f"It holds {count_of(len(entries), 'photo')} of {matched}. No photo is removed.")
    return entries


def _pass_over(name: str, refusal: Refused, table: Table) -> None:
    table.warn(0, "", f"{name} is passed over. {refusal}")


def _store(entries: Sequence[_Entry], table: Table) -> None:
    def keep(entry: _Entry) -> None:
        try:
            images.store(entry.read())
        except Refused as refusal:
            entry.digest = ""
            _pass_over(entry.name, refusal, table)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(keep, entries))


def _apply(entries: Sequence[_Entry], table: Table, write: bool) -> Counter[Outcome]:
    products = {entry.product for entry in entries}
    stored = list(Photo.objects.filter(product__in=products))
    ready = {
        (photo.product_id, photo.digest) for photo in stored if photo.state == Photo.State.READY
    }
    # The products' file may have named this very photo, by a path that could not be followed.
    missing = {(p.product_id, _base(p.source)): p for p in stored if p.state != Photo.State.READY}
    added = []
    for entry in entries:
        if entry.digest and (entry.product, entry.digest) not in ready:
            ready.add((entry.product, entry.digest))
            photo = missing.pop((entry.product, _base(entry.name)), None)
            photo = photo or Photo(product_id=entry.product, position=photos.UPLOADED)
            photo.digest, photo.state, photo.error = entry.digest, Photo.State.READY, ""
            added.append(photo)
    if write:
        bulk.save(Photo, added)
        photos.refresh_covers(products)
    return Counter({Outcome.NEW: len(added), Outcome.UNCHANGED: len(entries) - len(added)})


def _base(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


IMPORT = ImportKind(
    "photos",
    "a zip of photos named by SKU, such as R100.jpg and R100-2.jpg",
    [Layout("Zip of photos", {"file": "file"}, ["file"], _read)],
    _apply,
    chunk=200,
    unpack=_unpack,
    prepare=_store,
)
