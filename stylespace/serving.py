"""Runs the web server, and keeps each queue's worker process alive while it is needed."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import Error, connection
from waitress.server import create_server

from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.jobs import running
from stylespace.core.jobs.registry import QUEUES, stands_by
from stylespace.core.jobs.tasks import await_bell, bells


def serve(host: str, port: int, greet: Callable[[str], None]) -> None:
    """Serves until interrupted. `greet` gets the site's address once it is listening."""
    name = f"[{host}]" if ":" in host else host
    if host in ("0.0.0.0", "::"):
        if not settings.SITE_URL:
            raise Refused("Set STYLESPACE_URL to the address that people will type to reach you.")
    else:
        settings.ALLOWED_HOSTS.append(name)
    try:
        server: Any = create_server(
            get_wsgi_application(),
            listen=f"{name}:{port}",
            threads=8,
            connection_limit=500,
            ident="Stylespace",
            max_request_body_size=limits.FILE_BYTES + 2**20,
            url_scheme="https" if settings.SESSION_COOKIE_SECURE else "http",
            **_behind(settings.PROXY),
        )
    except (OSError, OverflowError, ValueError) as error:
        raise Refused(f"Cannot listen on {name}:{port} ({error}). Try another --port.") from None
    with supervised_workers(() if settings.REDIS_URL else QUEUES):
        greet(settings.SITE_URL or f"http://{name}:{port}")
        server.run()


def _behind(proxy: str) -> dict[str, Any]:
    """Without the visitor's own address, sign-in throttling would take everyone for one person."""
    return {"trusted_proxy": proxy, "trusted_proxy_headers": {"x-forwarded-for"}} if proxy else {}


@contextmanager
def supervised_workers(queues: tuple[str, ...]) -> Iterator[None]:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    for queue in queues:
        threading.Thread(target=_keep_running, args=[queue], daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        return


def _keep_running(queue: str) -> None:
    command = [sys.executable, "-m", "stylespace", "worker", "--queue", queue, "--supervised"]
    while True:
        while not (stands_by(queue) or _is_awaited(queue)):
            await_bell(queue)
        # The child watches this pipe, which closes however this process ends. A byte is a bell.
        child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            cwd=Path(__file__).parent.parent,  # Finds this very package, installed or not.
            # Out of Ctrl-C's reach. In a session of its own, Linux would ignore its low priority.
            process_group=0,
            env=os.environ | {"STYLESPACE_DATA": str(settings.DATA_DIR)},
        )
        assert child.stdin
        while child.poll() is None:
            if await_bell(queue):
                with suppress(OSError):  # It has just ended.
                    os.write(child.stdin.fileno(), b"!")
        time.sleep(1)


def _is_awaited(queue: str) -> bool:
    try:
        return running.awaits(queue)
    except Error:
        connection.close()
        return False


def listen_to_parent(queue: str) -> None:
    def watch() -> None:
        while os.read(sys.stdin.fileno(), 100):
            bells[queue].set()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
