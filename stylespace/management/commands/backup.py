"""`stylespace backup`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from stylespace import upgrading
from stylespace.backups import saving
from stylespace.core import stamps, storage
from stylespace.core.errors import Refused
from stylespace.management.base import ShopCommand


class Command(ShopCommand):
    help = "Write the whole shop to one file. People can go on working meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def set_up(self) -> None:
        """An older shop is saved as it is, so that this can come before an upgrade."""
        loader = MigrationLoader(connection)
        upgrading.refuse_a_later_release(loader)
        if not loader.applied_migrations:
            raise Refused(
                f"There is no shop to back up in {connection.settings_dict['NAME']}. "
                "Check STYLESPACE_DATA and DATABASE_URL."
            )
        if connection.vendor == "postgresql" and stamps.current(storage.MARK):
            storage.check_that_it_is_shared()  # Or the backup would lack every photo.

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        manifest = saving.save(file)
        rows = sum(manifest["rows"].values())
        self.say(f"Saved {rows:,} rows and {manifest['files']:,} files in {file}.")
