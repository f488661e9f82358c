"""The `stylespace` script: answers `--help` without loading Django, and hands the rest to it."""

import atexit
import os
import sys
from tempfile import TemporaryDirectory

from stylespace.folders import DATA_VARIABLE, demo_folder

HELP = """\
usage: stylespace COMMAND [options]

  serve              run the site and its background workers
  demo               make up a jewelry shop and serve it
  import KIND FILE   check a file, then write it to the shop
  export KIND        write CSV to standard output
  rebuild            do all owed background work now
  evaluate           back-test every strategy on this shop's history
  backup FILE        write the whole shop to one file
  restore FILE       bring a backup back, on SQLite or PostgreSQL
  experiment A B     estimate an experiment's long-term effect from two files
  token NAME         print a new API token
  link NAME          print a one-time link that sets a person's password
  models             download the pretrained models ahead of their first use
  worker             run Celery workers against REDIS_URL

`stylespace COMMAND --help` lists a command's options.
The shop lives in STYLESPACE_DATA, or else in your user data folder."""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(HELP)
        return
    if arguments[0] == "demo" and not os.environ.get(DATA_VARIABLE):
        # The demo's own folder must not be paired with the real shop's servers.
        os.environ[DATA_VARIABLE] = str(demo_folder(arguments[1:]))
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
    if arguments[0] == "experiment":  # It needs no shop, but the settings would start one.
        scratch = TemporaryDirectory()
        atexit.register(scratch.cleanup)
        os.environ[DATA_VARIABLE] = scratch.name
    os.environ["DJANGO_SETTINGS_MODULE"] = "stylespace.settings"
    # Several processes share the cores, and spinning thread pools then make a 1 s job take 20.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.umask(0o077)
    if arguments[0] == "worker" and {"long", "--queue=long"} & {*arguments} and hasattr(os, "nice"):
        os.nice(10)  # Pages and tag edits go first, even while it starts.

    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        import stylespace.settings  # noqa: F401  Django would hide a bad setting's message.
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(["stylespace", *arguments])
