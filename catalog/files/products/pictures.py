"""The photos that a product file names, by URL or by a path below its own folder."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from catalog.files.products.records import Picture, ProductRecord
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


def _look_at(picture: Picture, table: Table) -> None:
    """Hashes a local file, so that an unchanged one is known without decoding it."""
    if not (picture.digest or picture.error or is_url(picture.source)):
        try:
            picture.digest = images.digest_of(_read(picture.source, table.folder))
        except Refused as refusal:
            picture.error = str(refusal)


def store(records: Sequence[ProductRecord], table: Table) -> None:
    def keep(picture: Picture) -> None:
        try:
            picture.digest = images.store(_read(picture.source, table.folder))
        except Refused as refusal:
            picture.error = str(refusal)

    local = [(r.row, p) for r in records for p in r.pictures or () if p.digest and not p.error]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(keep, (picture for _, picture in local)))
    for row, picture in local:
        if picture.error:
            table.warn(row, "image", f"{picture.source}: {picture.error}")


def match(record: ProductRecord, stored: list[Photo], table: Table) -> list[Photo]:
    """The product's photos once the file is applied. Uploaded ones are none of its business."""
    by_source = {photo.source: photo for photo in stored}
    photos = [photo for photo in stored if not photo.source]
    staying = [Picture(p.source, p.digest, p.error) for p in stored if record.partial and p.source]
    listed = {picture.source: picture for picture in (*staying, *(record.pictures or ()))}
    for position, picture in enumerate(listed.values()):
        _look_at(picture, table)
        photo = by_source.get(picture.source) or blank(
            Photo, source=picture.source, state=State.WAITING.value
        )
        photo.position = position
        replaced = picture.digest and picture.digest != photo.digest
        if replaced or (picture.error and photo.state == State.WAITING):
            photo.digest, photo.error = picture.digest, picture.error
            photo.state = State.FAILED if picture.error else State.READY
        photos.append(photo)
    return photos
