"""Asking for background work."""

from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import DateTimeField, F, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from stylespace.core.jobs.registry import KINDS
from stylespace.core.jobs.tasks import nudge
from stylespace.core.models import Job


def want(name: str) -> None:
    """Call it last in the transaction of the write that needs the job: it locks the job's row."""
    kind, now = KINDS[name], timezone.now()
    changes = {
        "wanted": F("wanted") + 1,
        "first_wanted_at": Coalesce("first_wanted_at", Value(now, DateTimeField())),
        "last_wanted_at": now,
        "retry_at": None,
    }
    if not Job.objects.filter(name=name).update(**changes):
        Job.objects.get_or_create(name=name)
        Job.objects.filter(name=name).update(**changes)
    # No other process can reach a memory broker, and a job that waits for quiet is not due yet.
    if settings.REDIS_URL and not kind.quiet:
        transaction.on_commit(partial(nudge, name))
