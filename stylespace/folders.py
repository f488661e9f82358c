"""Where a shop keeps its data, and the secret key that is generated there."""

import argparse
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

DATA_VARIABLE = "STYLESPACE_DATA"


def data_folder() -> Path:
    """The shop's folder, made if need be and closed to other users."""
    chosen = os.environ.get(DATA_VARIABLE)
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("stylespace", False)
    folder.mkdir(parents=True, exist_ok=True)
    mode = folder.stat().st_mode
    # One such as /tmp, or another user's, is not ours to close. There, each file is made private.
    if mode & 0o077 and not mode & stat.S_ISVTX:
        with suppress(PermissionError):
            folder.chmod(0o700)
    return folder


class InUse(Exception):
    pass


@contextmanager
def held(folder: Path, alone: bool) -> Iterator[None]:
    """Commands share the folder. One that needs it alone does not wait; the others wait for it."""
    with ExitStack() as stack:
        with suppress(ImportError, OSError):  # Windows, and some network disks, cannot lock it.
            import fcntl

            stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
            except BlockingIOError:
                raise InUse from None
        yield


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        from filelock import FileLock

        with FileLock(folder / "setup.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()


def add_demo_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--products", type=int, default=600, metavar="N")
    parser.add_argument("--members", type=int, default=200, metavar="N")
    parser.add_argument("--seed", type=int, default=1, metavar="N")


def demo_folder(arguments: list[str]) -> Path:
    """Each size of demo has its own folder, so that none is ever wiped to make another."""
    parser = argparse.ArgumentParser("stylespace demo", add_help=False)
    add_demo_size(parser)
    size, _ = parser.parse_known_args(arguments)
    return user_data_path("stylespace-demo", False) / f"{size.products}-{size.members}-{size.seed}"
