"""Shares a job's work among all the workers of its queue, a chunk to each.

A part is a row, like a job. Whoever asked works on the parts too, so all is done even with no
other worker, no Redis, or a worker that dies holding one.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from stylespace.core.bulk import chunks
from stylespace.core.jobs import leases
from stylespace.core.models import Part

AT_ONCE = 32
ABANDONED = timedelta(minutes=30)
log = logging.getLogger(__name__)


def breadth() -> int:
    """How many parts a job that works in slices should put in each."""
    return 4 if settings.REDIS_URL else 1


def fan_out(queue: str, work: Callable[[Any], Any], inputs: Iterable[Any]) -> Iterator[Any]:
    """`work` of each input, in order. It is a module's function of JSON, and safe to repeat."""
    for batch in chunks(inputs, AT_ONCE):
        if not settings.REDIS_URL or len(batch) == 1:  # There is nobody to share with.
            yield from map(work, batch)
            continue
        name = f"{work.__module__}.{work.__name__}"
        parts = Part.objects.bulk_create(Part(queue=queue, work=name, given=own) for own in batch)
        ours = Part.objects.filter(pk__in=[part.pk for part in parts])
        try:
            for part in parts:
                yield _result(part, ours, work)
        finally:
            with suppress(Error):  # The sweep clears them, if the database is away.
                ours.delete()


def _result(part: Part, ours: QuerySet[Part], work: Callable[[Any], Any]) -> Any:
    while row := ours.filter(pk=part.pk).values_list("state", "result").first():
        if row[0] == Part.State.DONE:
            return row[1]
        if row[0] == Part.State.FAILED:
            break
        if not _do_one(ours):
            time.sleep(0.05)
    return work(part.given)  # Here, so that an error reaches whoever asked.


def _free(parts: QuerySet[Part]) -> QuerySet[Part]:
    unheld = Q(lease_until=None) | Q(lease_until__lte=timezone.now())
    return parts.filter(unheld, state=Part.State.WAITING)


def _do_one(among: QuerySet[Part]) -> bool:
    for part in _free(among).order_by("pk")[:4]:
        with leases.held(Part.objects.filter(pk=part.pk, state=Part.State.WAITING)) as mine:
            if mine is None:
                continue
            try:
                result = import_string(part.work)(part.given)
            except Exception as error:
                log.warning("A part of %s failed here: %s", part.work, error)
                mine.update(state=Part.State.FAILED)
            else:
                mine.update(state=Part.State.DONE, result=result)
            return True
    return False


def waiting(queue: str) -> bool:
    return bool(settings.REDIS_URL) and _free(Part.objects.filter(queue=queue)).exists()


def help_out(queue: str) -> bool:
    """Does one part, if there is one."""
    return _do_one(Part.objects.filter(queue=queue))


def clear_abandoned() -> None:
    if (old := Part.objects.filter(at__lt=timezone.now() - ABANDONED)).exists():
        old.delete()
