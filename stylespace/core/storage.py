"""File storage in which a reader never meets a half-written file."""

import secrets
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from stylespace.core import stamps
from stylespace.core.errors import Refused

MARK = "stylespace-files"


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


class WholeFileStorage(FileSystemStorage):
    """Our names are hashes or random, so two writers of one name write the same bytes."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: Any) -> str:
        draft = f"{name}.{secrets.token_hex(4)}.part"
        try:
            super()._save(draft, content)  # type: ignore[misc]
            Path(self.path(draft)).replace(self.path(name))
        except OSError:
            self.delete(draft)
            raise
        return name
