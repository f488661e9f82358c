"""Running a job under a lease, so that one process does it and a crash only delays it."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from math import inf

from django.db import Error, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from stylespace.core.errors import Refused, Unavailable
from stylespace.core.jobs.registry import KINDS, Progress
from stylespace.core.models import Job

LEASE = timedelta(seconds=10)
RENEW_SECONDS = 2
log = logging.getLogger(__name__)


def owed() -> QuerySet[Job]:
    """The longest-neglected first, so that a job that works in slices lets others in between."""
    jobs = Job.objects.filter(name__in=KINDS, wanted__gt=F("built"))
    return jobs.order_by(F("finished_at").asc(nulls_first=True), "name")


def want_periodic(only: Collection[str] = KINDS) -> None:
    now, periodic = (
        timezone.now(),
        [name for name in only if KINDS[name].every or KINDS[name].setup()],
    )
    jobs = Job.objects.in_bulk(periodic)
    for name in periodic:
        job = jobs.get(name) or Job.objects.get_or_create(name=name)[0]
        waited = (now - job.finished_at).total_seconds() if job.finished_at else inf
        if not job.owed and (0 < KINDS[name].every < waited or job.setup != KINDS[name].setup()):
            Job.objects.filter(name=name, wanted=job.wanted).update(wanted=F("wanted") + 1)


def due() -> list[str]:
    now = timezone.now()
    return [job.name for job in owed() if not job.running and _has_waited(job, now)]


def _has_waited(job: Job, now: datetime) -> bool:
    if job.retry_at and job.retry_at > now:
        return False
    if job.first_wanted_at is None or job.last_wanted_at is None:
        return True
    kind = KINDS[job.name]
    return (now - job.last_wanted_at).total_seconds() >= kind.quiet or (
        now - job.first_wanted_at
    ).total_seconds() >= kind.patience


def run(name: str, work: Callable[[Progress], str] | None = None) -> Job | None:
    """Does the job and returns its row, or None if another process holds it. Records failures."""
    lease, now = secrets.token_hex(16), timezone.now()
    free = Job.objects.filter(Q(lease_until=None) | Q(lease_until__lte=now), name=name)
    if not free.update(lease=lease, lease_until=now + LEASE, first_wanted_at=None, done=0, total=0):
        return None
    job = Job.objects.get(name=name)
    mine = Job.objects.filter(name=name, lease=lease)

    def progress(done: int, total: int) -> None:
        mine.update(done=done, total=total)

    finished, started = threading.Event(), time.perf_counter()
    renewer = threading.Thread(target=_renew, args=[mine, finished], daemon=True)
    renewer.start()
    failure = None
    try:
        outcome = (work or KINDS[name].work)(progress)
    except Exception as error:
        failure = error
        log.error("The job “%s” failed: %s", name, error, exc_info=not isinstance(error, Refused))
        pause = timedelta(seconds=min(5 * 2 ** min(job.failures, 7), 600))
        mine.update(
            failures=F("failures") + 1,
            error=str(error) or type(error).__name__,
            retry_at=timezone.now() + pause,
        )
    else:
        mine.update(
            built=job.wanted,
            runs=F("runs") + 1,
            finished_at=timezone.now(),
            seconds=time.perf_counter() - started,
            outcome=outcome,
            setup=KINDS[name].setup() if name in KINDS else "",
            failures=0,
            error="",
            retry_at=None,
        )
    finally:
        finished.set()
        mine.update(lease="", lease_until=None)
    job = Job.objects.get(name=name)
    job.lacks_a_model = isinstance(failure, Unavailable)
    return job


def _renew(mine: QuerySet[Job], finished: threading.Event) -> None:
    while not finished.wait(RENEW_SECONDS):
        try:
            mine.update(lease_until=timezone.now() + LEASE)
        except Error as error:
            log.warning("Could not renew a lease: %s", error)
        finally:
            connection.close()


def finish_owed(say: Callable[[str], None] = log.info, only: Collection[str] = KINDS) -> None:
    """Does everything owed in this process, and waits for whatever a worker holds.

    A job whose model cannot be had is logged and stays owed, but fails nothing.
    """
    failed: dict[str, str] = {}
    want_periodic(only)
    while names := set(
        owed().filter(name__in=only).exclude(name__in=failed).values_list("name", flat=True)
    ):
        name = next(name for name in KINDS if name in names)  # Later ones build on earlier ones.
        if (job := run(name)) is None:
            time.sleep(0.1)
        elif job.error:
            failed[name] = "" if job.lacks_a_model else f"{KINDS[name].title} failed: {job.error}"
        else:
            say(f"{KINDS[name].title}: {job.outcome} ({job.seconds:.2f} s)")
    if any(failed.values()):
        raise Refused("\n".join(filter(None, failed.values())))
