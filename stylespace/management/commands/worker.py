"""`stylespace worker`."""

import logging
import os
import threading
import warnings
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings

from stylespace.celery import app
from stylespace.core.errors import Refused
from stylespace.core.jobs.registry import QUEUES, preload
from stylespace.core.jobs.tasks import sweep_forever
from stylespace.management.base import ShopCommand
from stylespace.serving import listen_to_parent, supervised_workers


class Command(ShopCommand):
    help = "Run Celery workers against REDIS_URL: one process for each queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="serve only this queue")
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, queue: str | None, supervised: bool, **options: Any) -> None:
        if supervised and queue:
            listen_to_parent(queue)
        elif not settings.REDIS_URL:
            raise Refused("Set REDIS_URL. Without Redis, `stylespace serve` runs the workers.")
        if queue is None:
            with supervised_workers(QUEUES):
                self.say(f"Working on the queues {', '.join(QUEUES)} (Ctrl-C stops it).")
                threading.Event().wait()
            return
        preload(queue)
        threading.Thread(target=sweep_forever, args=[queue], daemon=True).start()
        warnings.simplefilter("ignore", SecurityWarning)  # About root and pickle, which is off.
        # It would warn of a lost broker with a traceback. Its errors and the sweep say enough.
        logging.getLogger("celery.worker.consumer").setLevel(logging.ERROR)
        app.Worker(
            hostname=f"{queue}-{os.getpid()}",
            queues=[queue],
            pool="solo",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
