"""Clears expired sessions, old renewals, and the files that crashes leave behind."""

from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from stylespace.core import stamps, storage
from stylespace.core.jobs.registry import LONG, JobKind, Progress
from stylespace.core.models import Import
from stylespace.core.plurals import count_of


def _tidy(progress: Progress) -> str:
    SessionStore.clear_expired()
    stamps.forget_old_renewals()
    root = Path(settings.MEDIA_ROOT)
    drafts = [path.relative_to(root).as_posix() for path in root.rglob(f"*{storage.DRAFT}")]
    uploads = storage.names_in("imports") - set(Import.objects.values_list("file", flat=True))
    return f"{count_of(storage.clear_if_old([*drafts, *uploads]), 'left-over file')} cleared."


JOB = JobKind("tidying", "Left-over files", LONG, _tidy, every=6 * 3_600)
