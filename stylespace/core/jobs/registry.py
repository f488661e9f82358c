"""The kinds of job that apps have registered."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from django.conf import settings
from django.utils.module_loading import import_string

# What a tag edit waits for; what people wait seconds for; and learning that can take minutes.
QUICK, SLOW, LONG = QUEUES = ("quick", "slow", "long")

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class JobKind:
    """`work` does whatever is owed, is safe to repeat, and returns a line on what it did.

    A burst of writes makes one run: it starts `quiet` seconds after the last write, but no later
    than `patience` seconds after the first.
    """

    name: str
    title: str
    queue: str
    work: Callable[[Progress], str]
    quiet: float = 0
    patience: float = 0
    modules: tuple[str, ...] = ()  # Slow imports that a worker should make before it is needed.
    every: float = 0  # If not 0, it is also owed this many seconds after its last run.
    setup: Callable[[], str] = str  # It is also owed when this differs from at its last run.


KINDS: dict[str, JobKind] = {}


def lazily(path: str) -> Callable[..., str]:
    """Work that is imported only when it runs, to keep its libraries out of the web process."""
    return lambda *given: import_string(path)(*given)


def register(kind: JobKind) -> None:
    KINDS[kind.name] = kind


def rests(queue: str) -> bool:
    """Whether its worker ends once the work is done, and so gives its models' memory back."""
    return queue != QUICK and not settings.REDIS_URL


def stands_by(queue: str) -> bool:
    """Whether a fresh worker waits for its next job, because people will wait for that job."""
    return queue != LONG or not rests(queue)


def preload(queue: str) -> None:
    for kind in KINDS.values():
        if kind.queue == queue:
            for module in kind.modules:
                import_module(module)
