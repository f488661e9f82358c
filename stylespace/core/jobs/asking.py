"""Asking for background work."""

from functools import partial

from django.db import transaction
from django.utils import timezone

from stylespace.core.jobs.registry import KINDS
from stylespace.core.jobs.tasks import nudge
from stylespace.core.models import Job
from stylespace.core.rows import Rows


def want(name: str) -> None:
    """Call it last in the transaction of the write that needs the job: it locks the job's row."""
    kind, now = KINDS[name], timezone.now()
    Rows(Job, name=name, first_wanted_at=None).update(first_wanted_at=now)
    if not Rows(Job, name=name).update("wanted", last_wanted_at=now, retry_at=None):
        Job.objects.get_or_create(name=name)
        return want(name)
    if not kind.quiet:  # One that waits for quiet is not due yet.
        transaction.on_commit(partial(nudge, name))
