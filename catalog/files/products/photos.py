"""The photos that a product file names, by URL or by a path below its own folder."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from catalog.files.products.records import NamedPhoto, ProductRecord
from catalog.models import Photo
from stylespace.core import images
from stylespace.core.bulk import blank
from stylespace.core.errors import Refused
from stylespace.core.fetching import is_url
from stylespace.core.tables.table import Table

State = Photo.State
NO_PATHS = "An uploaded file cannot name paths. Upload the photos as a zip instead."


def _read(source: str, folder: Path | None) -> bytes:
    if folder is None:
        raise Refused(NO_PATHS)
    try:
        path = (folder / source.replace("\\", "/")).resolve()  # Follows links, too.
        if not path.is_relative_to(folder):
            raise Refused("The path leaves the folder of the imported file.")
        if not path.is_file():
            raise Refused("There is no such file.")
        with path.open("rb") as file:
            return images.read_limited(file)
    except (OSError, RuntimeError) as error:
        raise Refused(f"The file cannot be read ({type(error).__name__}).") from None


def _hash(named: NamedPhoto, table: Table) -> None:
    """So that a local file that has not changed is known without decoding it."""
    if not (named.digest or named.error or is_url(named.source)):
        try:
            named.digest = images.digest_of(_read(named.source, table.folder))
        except Refused as refusal:
            named.error = str(refusal)


def store(records: Sequence[ProductRecord], table: Table) -> None:
    def keep(named: NamedPhoto) -> None:
        try:
            named.digest = images.store(_read(named.source, table.folder))
        except Refused as refusal:
            named.error = str(refusal)

    local = [(r.row, p) for r in records for p in r.photos or () if p.digest and not p.error]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(keep, (named for _, named in local)))
    for row, named in local:
        if named.error:
            table.warn(row, "image", f"{named.source}: {named.error}")


def match(record: ProductRecord, stored: list[Photo], table: Table) -> list[Photo]:
    """The product's photos once the file is applied. Uploaded ones are none of its business."""
    by_source = {photo.source: photo for photo in stored}
    photos = [photo for photo in stored if not photo.source]
    staying = [
        NamedPhoto(p.source, p.digest, p.error) for p in stored if record.partial and p.source
    ]
    listed = {named.source: named for named in (*staying, *(record.photos or ()))}
    for position, named in enumerate(listed.values()):
        _hash(named, table)
        photo = by_source.get(named.source) or blank(
            Photo, source=named.source, state=State.WAITING.value
        )
        photo.position = position
        replaced = named.digest and named.digest != photo.digest
        if replaced or (named.error and photo.state == State.WAITING):
            photo.digest, photo.error = named.digest, named.error
            photo.state = State.FAILED if named.error else State.READY
        photos.append(photo)
    return photos
