"""Real shops, servers and browsers in processes of their own, for tests and benchmarks."""

import csv
import io
import os
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import closing, contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANAGE = (sys.executable, str(ROOT / "manage.py"))
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=60, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s."
        time.sleep(pause)
    return result


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def children(pid):
    found = []
    for task in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # The thread has ended.
            found += map(int, task.read_text().split())
    return found


@contextmanager
def hung(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def find_program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(debian[-1]) if debian else shutil.which(name)


class RealShop:
    """A data folder, and the `stylespace` command run against it."""

    starter = None  # The tests set one. Benchmarks time each command from its very start.

    def __init__(self, folder, command=MANAGE, **environment):
        self.folder, self.command, self.running = Path(folder), command, []
        self.folder.mkdir(parents=True, exist_ok=True)
        inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        own = {"STYLESPACE_DATA": str(self.folder / "data"), "STYLESPACE_FETCH_PHOTOS": "0"}
        self.environment, self.errors = inherited | own | environment, None

    def run(self, *arguments, check=True):
        arguments = list(map(str, arguments))
        if self.starter and self.command == MANAGE:
            done = self.starter.run(arguments, self.environment, self.folder)
        else:
            options = {"capture_output": True, "encoding": "utf-8", "timeout": 1800}
            command = [*self.command, *arguments]
            done = subprocess.run(command, env=self.environment, cwd=self.folder, **options)
        assert not check or done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def load(self, kind, text):
        (self.folder / "file.csv").write_text(text)
        return self.run("import", kind, "file.csv").stdout

    def export(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.run("export", *arguments).stdout)))

    def python(self, code):
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [*self.command, *map(str, arguments)],
            env=self.environment | environment,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
        )
        self.running.append(process)
        return process

    def keep_log(self):
        """Returns a list that the standard error of what is started from now on is added to."""
        lines, (source, self.errors) = [], os.pipe()
        threading.Thread(target=lines.extend, args=[os.fdopen(source)], daemon=True).start()
        return lines

    def workers(self):
        """The queue of each worker that is alive, by process id."""
        started = [process.pid for process in self.running if process.poll() is None]
        found = {}
        for pid in [*started, *(child for parent in started for child in children(parent))]:
            with suppress(OSError, ValueError):
                words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
                found[pid] = words[words.index("--queue") + 1]
        return found

    def serve(self, command="serve", *arguments, port=None, workers=True):
        """Starting the workers costs more than most pages' tests. With a Redis, it starts none."""
        self.port = port or free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        alone = {} if workers else {"REDIS_URL": f"redis://127.0.0.1:{free_port()}/0"}
        process = self.start(command, "--port", self.port, *arguments, **alone)
        eventually(lambda: process.poll() is not None or listening(self.port), 120)
        assert process.poll() is None, "The server did not start."
        return process

    def connect(self):
        if url := self.environment.get("DATABASE_URL"):
            import psycopg

            return closing(psycopg.connect(url, autocommit=True))
        return closing(sqlite3.connect(self.folder / "data/shop.sqlite3", 30, isolation_level=None))

    def rows(self, query):
        """Straight from the database, without the second that starting Django takes."""
        with self.connect() as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else []

    def sign_in_link(self, name):
        code = "from stylespace.core import links, people"
        return self.address + self.python(
            f"{code}; print(links.sign_in_link(people.account({name!r})))"
        )

    def get(self, path, token):
        request = urllib.request.Request(
            self.address + path, None, {"Authorization": f"Bearer {token}"}
        )
        with urllib.request.urlopen(request, timeout=30) as response:
            return response.read()

    def stop(self):
        for process in self.running:
            process.terminate()
        for process in self.running:
            process.communicate()
        self.running.clear()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


@contextmanager
def redis_server(port, started=lambda process: None):
    command = [
        find_program("redis-server"),
        "--port",
        str(port),
        "--bind",
        "127.0.0.1",
        "--save",
        "",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: listening(port))
            started(process)
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.kill()


@contextmanager
def postgres_server(folder, fsync=False):
    """Yields a function that makes an empty database and returns its URL.

    Within its `crashed()`, the server is down, as after a power cut.
    """
    import psycopg

    port, options = free_port(), {"cwd": folder, "stdout": subprocess.DEVNULL}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
        shutil.chown(folder, "nobody")
        options["user"] = "nobody"
    initdb = [find_program("initdb"), "-D", folder, "-U", "shop", "-A", "trust", "-E", "UTF8", "-N"]
    subprocess.run(initdb, check=True, **options)
    control = [find_program("pg_ctl"), "-D", folder, "-w"]
    listen = f"-p {port} -h 127.0.0.1 -k '' -c fsync={fsync}"
    start = [*control, "-o", listen, "-l", f"{folder}/log", "start"]
    stop = [*control, "-m", "immediate", "stop"]
    subprocess.run(start, check=True, **options)
    server = f"postgres://shop@127.0.0.1:{port}"

    def new_database():
        name = f"shop_{time.time_ns()}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    @contextmanager
    def crashed():
        subprocess.run(stop, check=True, **options)
        try:
            yield
        finally:
            subprocess.run(start, check=True, **options)

    new_database.crashed = crashed
    try:
        yield new_database
    finally:
        subprocess.run(stop, check=True, **options)


@contextmanager
def s3_server(started=lambda process: None):
    """Yields the environment of a process that keeps its files in a bucket there."""
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: listening(port))
            address = f"http://127.0.0.1:{port}"
            urllib.request.urlopen(urllib.request.Request(f"{address}/shop", method="PUT")).close()
            started(process)
            yield {
                "STYLESPACE_STORAGE": "s3://shop",
                "STYLESPACE_SECRET_KEY": secrets.token_urlsafe(50),
                "AWS_ENDPOINT_URL": address,
                "AWS_ACCESS_KEY_ID": "made-up",
                "AWS_SECRET_ACCESS_KEY": "made-up",
                "AWS_EC2_METADATA_DISABLED": "true",
            }
        finally:
            process.kill()
