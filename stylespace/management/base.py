"""What all commands share: a shop that is set up, and refusals without a traceback."""

import io
import os
import sys
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, InterfaceError, OperationalError

from stylespace import folders, upgrading
from stylespace.core.audit import watching
from stylespace.core.errors import Outage, Refused
from stylespace.core.outages import is_outage


class ShopCommand(BaseCommand):
    requires_system_checks = []
    needs_the_shop_alone = False
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            with folders.held(settings.DATA_DIR, self.needs_the_shop_alone):
                self.set_up()
                with watching.command(self.__module__.rpartition(".")[2], options):
                    super().execute(*args, **options)
        except (Refused, Outage) as refusal:
            raise CommandError(str(refusal)) from None
        except folders.InUse:
            raise CommandError(
                "A server, worker or command is running on this shop. Stop it, and try again."
            ) from None
        except (OperationalError, InterfaceError) as error:
            raise CommandError(f"The database did not answer: {error}") from None
        except DatabaseError as error:
            if type(error) is not DatabaseError:  # Its subclasses are faults of ours.
                raise
            raise CommandError(f"The database is damaged ({error}): restore a backup.") from None
        except BrokenPipeError:  # As in `stylespace export ... | head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            if not is_outage(error):
                raise
            raise CommandError(f"The disk cannot be written to ({error.strerror}).") from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None

    def set_up(self) -> None:
        upgrading.bring_up_to_date(self.say)

    def write_csv(self, lines: Iterable[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        for chunk in lines:
            self.stdout.write(chunk, ending="")
        self.stdout.flush()

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
