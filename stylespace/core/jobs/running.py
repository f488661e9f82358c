"""Running a job under a lease, so that one process does it and a crash only delays it."""

import logging
import time
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from math import inf

from django.db.models import F, QuerySet
from django.utils import timezone

from stylespace.core.errors import Refused, Unavailable
from stylespace.core.jobs import leases
from stylespace.core.jobs.registry import KINDS, Progress
from stylespace.core.models import Job
from stylespace.core.outages import is_outage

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


def awaits(queue: str) -> bool:
    """Whether it has a job that is owed, and is not waiting to be tried again."""
    own = [name for name, kind in KINDS.items() if kind.queue == queue]
    return owed().filter(name__in=own).exclude(retry_at__gt=timezone.now()).exists()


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
    with leases.held(Job.objects.filter(name=name), first_wanted_at=None, done=0, total=0) as mine:
        if mine is None:
            return None
        failure = _attempt(mine, work or KINDS[name].work)
    job = Job.objects.get(name=name)
    job.lacks_a_model = isinstance(failure, Unavailable)
    return job


def _after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def _attempt(mine: QuerySet[Job], work: Callable[[Progress], str]) -> Exception | None:
    def progress(done: int, total: int) -> None:
        mine.update(done=done, total=total)

    job, started = mine.get(), time.perf_counter()
    # Counted as failed until it ends, so that a job that kills its worker backs off like any other.
    pause: float = min(5 * 2 ** min(job.failures, 7), 600)
    mine.update(failures=job.failures + 1, retry_at=_after(pause))
    try:
        outcome = work(progress)
    except Exception as error:
        if outage := is_outage(error):  # No fault of the job's, and it may end at any moment.
            pause = min(2 + time.perf_counter() - started, 30)
        expected = outage or isinstance(error, Refused)
        log.error("The job “%s” failed: %s", job.name, error, exc_info=not expected)
        mine.update(
            failures=job.failures + (not outage),
            error=str(error) or type(error).__name__,
            retry_at=_after(pause),
        )
        return error
    mine.update(
        built=job.wanted,
        runs=F("runs") + 1,
        finished_at=timezone.now(),
        seconds=time.perf_counter() - started,
        outcome=outcome,
        setup=KINDS[job.name].setup() if job.name in KINDS else "",
        failures=0,
        error="",
        retry_at=None,
    )
    return None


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
