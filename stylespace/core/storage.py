"""File storage in which a reader never meets a half-written file."""

import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils import timezone

from stylespace.core import stamps
from stylespace.core.errors import Outage, Refused
from stylespace.core.outages import is_outage

MARK, DRAFT = "stylespace-files", ".part"
LEFT_OVER = timedelta(hours=1)


def check_that_it_is_shared() -> None:
    """A process that saw the shop's database but not its files would take them all for lost."""
    if not stamps.current(MARK):
        default_storage.save(MARK, ContentFile(b""))
        stamps.renew(MARK)
    elif not default_storage.exists(MARK):
        raise Refused(
            "This database's photos and snapshots are kept somewhere else. Give every process the "
            "same STYLESPACE_STORAGE or, on one machine, the same STYLESPACE_DATA. If the files "
            f"are lost, restore a backup, or put an empty file named {MARK} where they should be."
        )


def names_in(folder: str) -> set[str]:
    try:
        return {f"{folder}/{name}" for name in default_storage.listdir(folder)[1]}
    except FileNotFoundError:
        return set()


def let_go(name: str) -> None:
    """For an upload or a snapshot whose row has gone. If it must stay, it is cleared later."""
    with suppress(Outage):
        default_storage.delete(name)


def clear_if_old(unused: Iterable[str]) -> int:
    """A young file that no row names may be one whose row is about to be written."""
    cleared = 0
    for name in unused:
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(name) < timezone.now() - LEFT_OVER:
                default_storage.delete(name)
                cleared += 1
    return cleared


class WholeFileStorage(FileSystemStorage):
    """Our names are hashes or random, so two writers of one name write the same bytes."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: Any) -> str:
        draft = f"{name}.{secrets.token_hex(4)}{DRAFT}"
        try:
            super()._save(draft, content)  # type: ignore[misc]
            with Path(self.path(draft)).open("rb+") as file:
                os.fsync(
                    file.fileno()
                )  # Or a power cut could leave a row that names an empty file.
            Path(self.path(draft)).replace(self.path(name))
        except OSError as error:
            with suppress(OSError):
                self.delete(draft)
            if is_outage(error):  # As an OSError, it could be taken for a damaged photo.
                raise Outage(f"The disk cannot take another file ({error.strerror}).") from None
            raise
        return name
