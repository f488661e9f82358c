"""Runs `manage.py` in forks of a process that has the libraries loaded, but none of our code.

The tests run hundreds of commands, and importing the same libraries was most of what each cost.
"""

import gc
import json
import os
import runpy
import subprocess
import sys
import tempfile
import threading
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = """babel.numbers celery.app.base django.core.management django.db.migrations
    django.db.backends.sqlite3.base django_stubs_ext environ filelock PIL.Image psycopg scipy.ndimage
    scipy.stats sklearn.cluster sklearn.ensemble sklearn.feature_extraction.text sklearn.manifold
    urllib3"""


class Starter:
    def __init__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([sys.executable, "-m", __name__], cwd=ROOT, **pipes)
        self.lock = threading.Lock()

    def run(self, arguments, environment, folder):
        with tempfile.TemporaryDirectory() as scratch, self.lock:
            outputs = [Path(scratch, name) for name in ("out", "error")]
            call = json.dumps([arguments, environment, folder, outputs], default=str)
            print(call, file=self.process.stdin, flush=True)
            status = int(self.process.stdout.readline())
            said = (path.read_text("utf-8") for path in outputs)
            return subprocess.CompletedProcess(arguments, status, *said)


def next_call():
    """Returns only in a fork, which then ends as any program does."""
    for line in sys.stdin:
        if not (pid := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    sys.exit()


if __name__ == "__main__":
    for library in LIBRARIES.split():
        import_module(library)
    gc.freeze()
    arguments, environment, folder, outputs = next_call()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.argv = [str(ROOT / "manage.py"), *arguments]
    runpy.run_path(sys.argv[0], run_name="__main__")
