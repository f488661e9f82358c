"""The one Celery task, and the sweep that sends it for whatever is due."""

import logging
import threading
import time
from itertools import count

from celery import shared_task
from django.db import Error, close_old_connections, connection

from stylespace.core.jobs import running
from stylespace.core.jobs.registry import KINDS

SWEEP_SECONDS = 0.2
log = logging.getLogger(__name__)
_working = threading.Event()


@shared_task(name="stylespace.run")
def run(name: str) -> None:
    _working.set()
    try:
        close_old_connections()
        if name in running.due():
            running.run(name)
    finally:
        _working.clear()


def nudge(name: str) -> bool:
    """Never raises: the write is committed, and a later sweep will find what is owed."""
    try:
        run.apply_async((name,), queue=KINDS[name].queue, expires=60)
    except Exception as error:
        log.warning("Could not reach the broker (%s). The job “%s” stays owed.", error, name)
        return False
    return True


def sweep_forever(queue: str) -> None:
    for sweep in count():
        time.sleep(SWEEP_SECONDS)
        if _working.is_set():
            continue
        try:
            if sweep % 100 == 0:
                running.want_periodic()
            due = [name for name in running.due() if KINDS[name].queue == queue]
        except Error as error:
            log.warning("Could not read the jobs: %s", error)
            connection.close()
            time.sleep(2)
            continue
        if not all(map(nudge, due)):
            time.sleep(2)
