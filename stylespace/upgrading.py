"""Brings the database up to this release, after a copy of it if it is the embedded one."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from stylespace.backups.tables import APPS
from stylespace.core import storage
from stylespace.core.errors import Refused

SPARES = 3
_LOCK = 2


@contextmanager
def alone() -> Iterator[None]:
    """Processes that start together, on one machine or several, must not all migrate."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "setup.lock"):
            yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_LOCK])
    try:
        yield
    finally:
        with suppress(Error):  # A lost connection has given it back.
            connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [_LOCK])


def unknown(migrations: Iterable[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Those of a later release, or of another program."""
    return set(migrations).difference(MigrationLoader(None).disk_migrations)


def refuse_a_later_release(loader: MigrationLoader) -> None:
    if unknown(key for key in loader.applied_migrations if key[0] in APPS):
        raise Refused(
            "This shop has been opened by a later release of Stylespace. Upgrade to that release, "
            "or restore a backup from before it into an empty data folder or database."
        )


def migrate() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)


def bring_up_to_date(say: Callable[[str], None]) -> None:
    with alone():
        executor = MigrationExecutor(connection)
        refuse_a_later_release(executor.loader)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and executor.loader.applied_migrations:
                copy = _copy_the_database(len(executor.loader.applied_migrations))
                say(f"Upgrading the database. It is kept as it was in {copy}.")
            migrate()
        if connection.vendor == "postgresql":
            storage.check_that_it_is_shared()


def _spares() -> Path:
    folder = Path(settings.DATA_DIR, "backups")
    folder.mkdir(exist_ok=True)
    return folder


def spare_path(purpose: str, suffix: str) -> Path:
    """For a copy that is made unasked. Only the last few of each purpose are kept."""
    for old in sorted(_spares().glob(f"{purpose}-*{suffix}"), reverse=True)[SPARES - 1 :]:
        old.unlink()
    return _spares() / f"{purpose}-{timezone.now():%Y%m%d-%H%M%S}{suffix}"


def _copy_the_database(step: int) -> Path:
    """One for each `step`, so that an upgrade that keeps failing cannot push the first copy out."""
    draft = _spares() / "draft"
    try:
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
    except sqlite3.Error as error:
        draft.unlink(missing_ok=True)
        raise Refused(f"The database could not be copied before its upgrade ({error}).") from None
    for same in _spares().glob(f"before-upgrade-*-step{step}.sqlite3"):
        same.unlink()
    path = spare_path("before-upgrade", ".sqlite3")
    return draft.replace(path.with_stem(f"{path.stem}-step{step}"))
