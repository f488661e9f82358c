"""The Celery tasks, and the sweep that sends them for whatever is due."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from celery import shared_task
from django.db import Error, close_old_connections, connection

from stylespace.core.jobs import parts, running
from stylespace.core.jobs.registry import KINDS

SWEEP_SECONDS = 0.2
log = logging.getLogger(__name__)
_working = threading.Event()


@contextmanager
def _at_work() -> Iterator[None]:
    _working.set()
    try:
        close_old_connections()
        yield
    finally:
        _working.clear()


@shared_task(name="stylespace.run")
def run(name: str) -> None:
    with _at_work():
        if name in running.due():
            running.run(name)


@shared_task(name="stylespace.help_out")
def help_out(queue: str) -> None:
    with _at_work():
        while parts.help_out(queue) and not _due(queue):
            pass


def _due(queue: str) -> list[str]:
    return [name for name in running.due() if KINDS[name].queue == queue]


def _send(task: Any, argument: str, queue: str) -> bool:
    """Never raises: the write is committed, and a later sweep will find what is owed."""
    try:
        task.apply_async((argument,), queue=queue, expires=60)
    except Exception as error:
        log.warning(
            "Could not reach the broker (%s). The work on “%s” stays owed.", error, argument
        )
        return False
    return True


def nudge(name: str) -> bool:
    return _send(run, name, KINDS[name].queue)


def sweep_forever(queue: str) -> None:
    for sweep in count():
        time.sleep(SWEEP_SECONDS)
        if _working.is_set():
            continue
        try:
            if sweep % 100 == 0:
                running.want_periodic()
                parts.clear_abandoned()
            due, shared = _due(queue), parts.waiting(queue)
        except Error as error:
            log.warning("Could not read the jobs: %s", error)
            connection.close()
            time.sleep(2)
            continue
        if not all(map(nudge, due)) or (shared and not _send(help_out, queue, queue)):
            time.sleep(2)
