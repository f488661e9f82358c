"""Writes a backup while people go on working."""

import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from stylespace.backups import tables
from stylespace.core.errors import Refused
from stylespace.core.storage import DRAFT, LEFT_OVER

FORMAT, MANIFEST = 1, "stylespace-backup.json"
PHOTOS, REMADE = "photos", "renditions"


def stored_files(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}{name}" for name in files if not name.endswith(DRAFT))
    for name in folders:
        yield from stored_files(f"{folder}{name}/") if f"{folder}{name}" != REMADE else ()


def is_backup(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def save(path: Path) -> dict[str, Any]:
    """The file appears whole or not at all. Returns its manifest."""
    if path.exists() and not (path.is_file() and (is_backup(path) or not path.stat().st_size)):
        raise Refused(f"{path} exists and is not a Stylespace backup. Choose another name.")
    try:
        _clear_dead_drafts(path.parent)
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=path.parent) as folder:
            with (draft := Path(folder, "draft")).open("wb") as file:
                manifest = _write(file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise Refused(f"{path} could not be written: {error.strerror or error}.") from None
    return manifest


def _clear_dead_drafts(folder: Path) -> None:
    """A backup that was killed leaves a hidden copy of the shop, which nobody would find."""
    for draft in folder.glob(".backup-*/draft"):
        with suppress(OSError):
            if draft.stat().st_mtime < (timezone.now() - LEFT_OVER).timestamp():
                draft.unlink()
                draft.parent.rmdir()


def _write(file: IO[bytes]) -> dict[str, Any]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # Photos never change and are the bulk, so most are copied before the moment is fixed.
        copied = _copy(archive, list(stored_files(f"{PHOTOS}/")))
        with _one_moment():
            loader = MigrationLoader(connection)
            applied = sorted(key for key in loader.applied_migrations if key[0] in tables.APPS)
            copied |= _copy(archive, [name for name in stored_files() if name not in copied])
            models = tables.models_in(loader.project_state(applied).apps)
            for name, model in models.items():
                with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as entry:
                    entry.writelines(tables.lines(model))
            manifest = {
                "format": FORMAT,
                "at": timezone.now().isoformat(timespec="seconds"),
                "migrations": applied,
                "rows": {name: model._base_manager.count() for name, model in models.items()},
                "last_ids": {name: tables.last_id(model) for name, model in models.items()},
                "files": len(copied),
            }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _copy(archive: zipfile.ZipFile, names: list[str]) -> set[str]:
    copied = set()
    for name in names:
        with (
            suppress(FileNotFoundError),  # Erased or superseded a moment ago.
            default_storage.open(name) as source,
            archive.open(zipfile.ZipInfo(f"files/{name}"), "w", force_zip64=True) as entry,
        ):
            shutil.copyfileobj(source, entry)
            copied.add(name)
    return copied


@contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction that sees one state of the database, and holds up no writer."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    connection.cursor().execute("BEGIN DEFERRED")  # Ours are otherwise IMMEDIATE.
    try:
        yield
    finally:
        connection.cursor().execute("ROLLBACK")
