"""Replaces the shop with a backup's, wholly or not at all."""

import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, IntegrityError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from stylespace import upgrading
from stylespace.backups import saving, tables
from stylespace.core.errors import Refused
from stylespace.core.models import Job

_OWN_DATA = "core_user core_import catalog_product catalog_attribute recommender_member"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, StopIteration, IntegrityError, ValidationError),
    *(KeyError, IndexError, TypeError, ValueError, SuspiciousFileOperation, NotImplementedError),
)


def in_use() -> bool:
    """A database that cannot be read may well be."""
    try:
        present = set(_OWN_DATA.split()).intersection(connection.introspection.table_names())
        with connection.cursor() as cursor:
            for table in present:
                cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
                if cursor.fetchone():
                    return True
    except OperationalError:
        raise
    except DatabaseError:
        return True
    return False


def restore(path: Path, replace: bool, say: Callable[[str], None]) -> dict[str, Any]:
    """Returns the backup's manifest."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _manifest(archive, path)
            _refuse_what_is_not_ours()
            if replacing := in_use():
                if not replace:
                    raise Refused(
                        "This shop is in use, and a restore would replace all of it. If you mean "
                        "that, stop its server and workers and add --replace."
                    )
                if broken := archive.testzip():  # Now, before an older spare has made room.
                    raise ValueError(f"{broken} does not match its checksum")
                _keep_the_old_shop(say)
            with _in_place_of_the_database():
                _load(archive, manifest)
                names = _put_files(archive)
    except OSError as error:
        raise Refused(f"{path} could not be restored: {error.strerror or error}.") from None
    except _DAMAGE as error:
        raise Refused(
            f"{path} is damaged, or is not a Stylespace backup ({error}). Nothing was restored."
        ) from None
    if replacing:  # If not, the files may be those of a shop that is moving, and is still open.
        for name in {*saving.stored_files(), *saving.stored_files(f"{saving.REMADE}/")} - names:
            default_storage.delete(name)
    return manifest


def _manifest(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(saving.MANIFEST))
    if manifest["format"] != saving.FORMAT or upgrading.unknown(map(tuple, manifest["migrations"])):
        raise Refused(f"{path} was made by a later release. Upgrade Stylespace, then restore it.")
    return manifest


def _refuse_what_is_not_ours() -> None:
    """Such a database could not be saved whole before it is replaced."""
    try:
        applied = set(MigrationRecorder(connection).applied_migrations())
    except OperationalError:
        raise
    except DatabaseError:  # It is damaged, and will be moved aside.
        return
    if upgrading.unknown(applied):
        raise Refused(
            "This database belongs to a later release of Stylespace, or to another program. "
            "Restore into an empty data folder or database."
        )


def _keep_the_old_shop(say: Callable[[str], None]) -> None:
    path = upgrading.spare_path("before-restore", ".zip")
    try:
        saving.save(path)
    except OperationalError:
        raise
    except DatabaseError as error:
        if connection.vendor != "sqlite":
            raise
        connection.close()
        database = Path(connection.settings_dict["NAME"])
        for part in database.parent.glob(f"{database.name}*"):
            part.replace(path.with_name(f"{path.stem}-{part.name}"))
        say(f"The present database is damaged ({error}). It was moved to {path.parent}.")
    else:
        say(f"The shop that is being replaced is kept in {path}.")


@contextmanager
def _in_place_of_the_database() -> Iterator[None]:
    """Gives an empty database, which takes the old one's place only if all goes well."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            ours = tuple(f"{app}_" for app in tables.APPS)
            djangos = {"django_migrations", *connection.introspection.django_table_names()}
            for table in connection.introspection.table_names():
                if table.startswith(ours) or table in djangos:
                    cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
            yield
        return
    # SQLite's migrations cannot run inside a transaction, so they run on another file.
    live = connection.settings_dict["NAME"]
    for left_by_a_crash in settings.DATA_DIR.glob(".restore-*"):
        shutil.rmtree(left_by_a_crash)
    with tempfile.TemporaryDirectory(prefix=".restore-", dir=settings.DATA_DIR) as folder:
        connection.close()
        connection.settings_dict["NAME"] = Path(folder, "shop.sqlite3")
        try:
            yield
            with closing(sqlite3.connect(live, timeout=30)) as target:
                connection.connection.backup(target)
        finally:
            connection.close()
            connection.settings_dict["NAME"] = live


def _load(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    """Into the tables as they were when it was made, which are then migrated like any shop's."""
    executor = MigrationExecutor(connection)
    applied = [(app, name) for app, name in manifest["migrations"]]
    last = list(dict(applied).items())
    apps = executor.migrate(last).apps
    # With a key left open, SQLite would search a whole table for each row that it inserts.
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":  # A migration that adds a key leaves it immediate.
            connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
        for name, model in tables.models_in(apps).items():
            with archive.open(f"tables/{name}.jsonl") as entry:
                if tables.load(model, entry) != manifest["rows"][name]:
                    raise ValueError(f"rows of {name} are missing")
            if last_id := manifest["last_ids"][name]:
                tables.set_last_id(model, last_id)
        connection.check_constraints()
    upgrading.migrate()
    Job.objects.update(lease="", lease_until=None, retry_at=None)


def _put_files(archive: zipfile.ZipFile) -> set[str]:
    """Names are hashes or random, so none overwrites another file of the old shop."""
    names = set()
    for entry in archive.infolist():
        folder, _, name = entry.filename.partition("/")
        if folder == "files" and not entry.is_dir():
            with archive.open(entry) as file:
                names.add(default_storage.save(name, File(file)))
    return names
