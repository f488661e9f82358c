"""What all commands share: a shop that is set up, and refusals without a traceback."""

import io
import os
import sys
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from stylespace.core.errors import Refused


class ShopCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            self.set_up()
            super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        except OperationalError as error:
            raise CommandError(f"The database did not answer: {error}") from None
        except BrokenPipeError:  # As in `stylespace export ... | head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None

    def set_up(self) -> None:
        with FileLock(settings.DATA_DIR / "setup.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)

    def write_csv(self, lines: Iterable[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        for chunk in lines:
            self.stdout.write(chunk, ending="")
        self.stdout.flush()

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
