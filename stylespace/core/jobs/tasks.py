"""The Celery tasks, and the sweep that sends them for whatever is due."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from math import inf
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db import close_old_connections, connection

from stylespace.core.jobs import parts, running
from stylespace.core.jobs.registry import KINDS, QUEUES, rests, stands_by
from stylespace.core.outages import is_outage

SWEEP_SECONDS = 0.2
IDLE_SECONDS = 60
UNANSWERED_SWEEPS = 5
BROKER_PAUSE_SECONDS = 5
log = logging.getLogger(__name__)
_working, _nudging = threading.Lock(), threading.Lock()
# Set to have a queue looked at now, and not at the next sweep.
bells = {queue: threading.Event() for queue in QUEUES}


@contextmanager
def _surviving() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.error("Background work has to wait: %r", str(error), exc_info=not is_outage(error))
        connection.close()
        time.sleep(1)


@contextmanager
def _at_work() -> Iterator[None]:
    with _working, _surviving():
        close_old_connections()
        yield


@shared_task(name="stylespace.run")
def run(name: str) -> None:
    with _at_work():
        if name in running.due():
            running.run(name)
    bells[KINDS[name].queue].set()  # It may have rung meanwhile.


@shared_task(name="stylespace.help_out")
def help_out(queue: str) -> None:
    with _at_work():
        while parts.help_out(queue) and not _due(queue):
            pass


def _due(queue: str) -> list[str]:
    return [name for name in running.due() if KINDS[name].queue == queue]


def _may_rest(queue: str) -> bool:
    return rests(queue) and not running.awaits(queue)


def _sent(calls: list[tuple[Any, str]], queue: str) -> bool:
    try:
        for task, argument in calls:
            task.apply_async((argument,), queue=queue, expires=60)
    except Exception as error:
        log.warning("Could not reach the broker (%s). Work goes on without it.", error)
        return False
    return True


def nudge(name: str) -> None:
    """A write never waits for the broker. What a dropped nudge leaves, a sweep finds."""

    def send() -> None:
        _sent([(run, name)], KINDS[name].queue)
        _nudging.release()

    if not settings.REDIS_URL:  # No other process can reach a memory broker.
        bells[KINDS[name].queue].set()
    elif _nudging.acquire(blocking=False):
        threading.Thread(target=send, daemon=True).start()


def await_bell(queue: str) -> bool:
    """For as long as lies between two sweeps, at most."""
    if rung := bells[queue].wait(SWEEP_SECONDS):
        bells[queue].clear()
    return rung


def sweep_forever(queue: str) -> None:
    """If the broker takes no message, or delivers none, the sweep does the work itself."""
    unanswered, broker_from, last_work = 0, 0.0, inf if stands_by(queue) else time.monotonic()
    for sweep in count():
        await_bell(queue)
        if _working.locked():
            unanswered, last_work = 0, time.monotonic()
            continue
        with _surviving():
            if sweep % 100 == 0:
                running.want_periodic()
                parts.clear_abandoned()
            calls: list[tuple[Any, str]] = [(run, name) for name in _due(queue)]
            calls += [(help_out, queue)] * parts.waiting(queue)
            unanswered = unanswered + 1 if calls else 0
            if calls:
                last_work = time.monotonic()
            elif time.monotonic() - last_work > IDLE_SECONDS and _may_rest(queue):
                with _working:
                    os._exit(0)  # The supervisor starts a fresh one.
            if time.monotonic() >= broker_from and not _sent(calls, queue):
                broker_from = time.monotonic() + BROKER_PAUSE_SECONDS
            if time.monotonic() < broker_from or unanswered > UNANSWERED_SWEEPS:
                unanswered = 0
                for task, argument in calls:
                    task(argument)
