"""`stylespace restore`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from filelock import FileLock

from stylespace.backups import restoring
from stylespace.management.base import ShopCommand


class Command(ShopCommand):
    help = "Make this shop the one in a backup, from either kind of database."
    needs_the_shop_alone = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="even if this shop is in use")

    def set_up(self) -> None:
        """The database may be empty, or damaged."""

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        with FileLock(settings.DATA_DIR / "setup.lock"):
            manifest = restoring.restore(file, replace, self.say)
        self.say(f"Restored the shop as it was at {manifest['at']}. Everyone must sign in again.")
