"""An import's life: check the whole file, then write it in chunks that survive a crash."""

import gc
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction

from stylespace.core import limits, stamps, storage
from stylespace.core.bulk import chunks, paced
from stylespace.core.errors import Outage, Refused
from stylespace.core.jobs import running
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import SLOW, JobKind, Progress
from stylespace.core.models import Import, Job, User
from stylespace.core.outages import is_outage
from stylespace.core.tables import headers, reading
from stylespace.core.tables.kinds import CHECKED_AGAINST, IMPORTS, ImportKind, Record
from stylespace.core.tables.report import Report
from stylespace.core.tables.table import Spelling, Table
from stylespace.core.turns import take_turn

State = Import.State
MOST_CRASHES = 3
PREVIEW_SECONDS = 60
log = logging.getLogger(__name__)


@dataclass
class Checked:
    kind: ImportKind[Any]
    table: Table
    records: Sequence[Record]


# The latest preview, by all that it rests on, so that confirming it does not check the file again.
_previewed: dict[tuple[Any, ...], Checked] = {}


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Records hold no cycles, and searching them for some, over and over, doubles the time."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def check(name: str, data: bytes, spelling: Spelling, folder: Path | None = None) -> Checked:
    """Reads a file and compares it with the shop. Raises Refused if it is no such table at all."""
    kind = IMPORTS[name]
    if kind.unpack and (source := kind.unpack(data)):
        table = headers.find_table([source], kind.layouts, spelling)
    else:
        table = reading.open_table(data, kind.layouts, spelling)
    table.data, table.folder = data, folder
    records = sorted(table.layout.read(table), key=lambda record: record.row)
    kind.preview(records, table)
    return Checked(kind, table, [record for record in records if record.row not in table.refused])


def check_path(name: str, path: Path, spelling: Spelling) -> Checked:
    return check(name, reading.read_path(path), spelling, path.resolve().parent)


def write_now(
    checked: Checked,
    name: str,
    progress: Progress = lambda done, total: None,
    user: User | None = None,
) -> None:
    """Writes in this process, after any import that is under way. A worker resumes it if we die."""
    table = checked.table
    if not table.report.new and not table.report.changed:
        return
    entry = Import(
        kind=checked.kind.name,
        name=name[: limits.NAME_CHARACTERS],
        file=_keep(ContentFile(table.data)),
        folder=str(table.folder or ""),
        spelling=asdict(table.spelling),
        state=State.WRITING,
        report=table.report.as_json(),
        user=user,
    )

    def work(job_progress: Progress) -> str:
        _work(job_progress)
        with transaction.atomic():
            entry.save()
            want(JOB.name)
        _attempt(entry, partial(_write, entry, checked, progress))
        return f"Imported {entry.name}."

    Job.objects.get_or_create(name=JOB.name)
    while (job := running.run(JOB.name, work)) is None:
        time.sleep(0.2)
    if job.error or entry.error:
        raise Refused(f"{name}: the import stopped part-way: {entry.error or job.error}")
    running.run(JOB.name)  # Settles the count that we raised in case of a crash.


def upload(kind: str, file: File, user: User) -> Import:
    reading.check_size(file.size)
    name = str(file.name)[: limits.NAME_CHARACTERS]
    stored = _keep(file)
    with transaction.atomic():
        entry = Import.objects.create(kind=kind, name=name, file=stored, user=user)
        want(JOB.name)
    return entry


def check_again(entry: Import, spelling: Spelling) -> None:
    _move(entry, [State.CHECKED, State.REFUSED], State.CHECKING, spelling=asdict(spelling))


def confirm(entry: Import, skip_invalid: bool) -> None:
    if Report.from_json(entry.report).bad and not skip_invalid:
        raise Refused("The file has bad rows. Mend them, or choose to skip them.")
    _move(entry, [State.CHECKED], State.WRITING)


def resume(entry: Import) -> None:
    _move(entry, [State.FAILED], State.WRITING)


def discard(entry: Import) -> None:
    """Of an import that failed, what was written stays."""
    at_rest = [State.CHECKED, State.REFUSED, State.FAILED]
    if not Import.objects.filter(pk=entry.pk, state__in=at_rest).delete()[0]:
        raise Refused("This import has already started.")
    storage.let_go(str(entry.file.name))


@transaction.atomic
def _move(entry: Import, origins: list[State], state: State, **changes: Any) -> None:
    if not Import.objects.filter(pk=entry.pk, state__in=origins).update(
        state=state, error="", **changes
    ):
        raise Refused("This import has moved on since you opened it.")
    want(JOB.name)


def _keep(file: File) -> str:
    return default_storage.save(f"imports/{secrets.token_hex(16)}", file)


def _work(progress: Progress) -> str:
    waiting = Import.objects.filter(state__in=[State.CHECKING, State.WRITING]).order_by("pk")
    while entry := waiting.first():
        _attempt(entry, partial(_advance, entry, progress))
    return "No file is waiting."


def _attempt(entry: Import, step: Callable[[], None]) -> None:
    """One file's failure must not hold up the next. An outage is the job's to retry."""
    try:
        step()
    except Exception as error:
        Import.objects.filter(pk=entry.pk).update(crashes=0)
        if is_outage(error):
            raise
        if not isinstance(error, Refused):
            log.exception("Import %s failed.", entry.pk)
        entry.state = State.REFUSED if entry.state == State.CHECKING else State.FAILED
        entry.error = str(error) or type(error).__name__
        entry.save(update_fields=["state", "error"])


def _advance(entry: Import, progress: Progress) -> None:
    if entry.crashes >= MOST_CRASHES:
        raise Refused(
            f"The worker died {MOST_CRASHES} times on this file, perhaps for lack of memory. "
            "Split the file, or try again."
        )
    Import.objects.filter(pk=entry.pk).update(crashes=entry.crashes + 1)  # Unless we live.
    basis = (entry.file.name, repr(entry.spelling), *map(stamps.current, CHECKED_AGAINST))
    checked = _previewed.pop(basis, None) if entry.state == State.WRITING else None
    _previewed.clear()
    if checked is None:
        with entry.file.open("rb") as file:
            data = file.read()
        folder = Path(entry.folder) if entry.folder else None
        checked = check(entry.kind, data, Spelling(**entry.spelling), folder)
    report, shown = checked.table.report, Report.from_json(entry.report)
    if entry.state == State.WRITING and (entry.cursor or not report.is_worse_than(shown)):
        if entry.cursor:  # The shop holds part of the file, so the first counts are the true ones.
            checked.table.report = shown
        _write(entry, checked, progress)
        return
    if entry.state == State.WRITING:
        worse = "more rows are bad now" if report.bad > shown.bad else "more would be lost now"
        report.notes.insert(
            0, f"Nothing is written: the shop changed after the preview, and {worse}."
        )
    entry.state, entry.report, entry.crashes = State.CHECKED, report.as_json(), 0
    entry.save(update_fields=["state", "report", "crashes"])
    _previewed[basis] = checked
    forgetting = threading.Timer(PREVIEW_SECONDS, _previewed.pop, [basis, None])
    forgetting.daemon = True
    forgetting.start()


@_seldom_collecting()
def _write(entry: Import, checked: Checked, progress: Progress) -> None:
    kind, table, total = checked.kind, checked.table, len(checked.records)
    rest = [record for record in checked.records if record.row > entry.cursor]
    done, this = total - len(rest), Import.objects.filter(pk=entry.pk)
    for chunk in paced(chunks(rest, kind.chunk)):
        if kind.prepare:
            kind.prepare(chunk, table)
        done += len(chunk)
        with transaction.atomic():
            take_turn()
            # If our lease lapsed and another process went on, the cursor is no longer ours.
            if not this.filter(cursor=entry.cursor).update(
                cursor=chunk[-1].row, done=done, total=total, crashes=0
            ):
                raise Outage("Another process has taken over this import.")
            kind.apply(chunk, table, True)
        entry.cursor = chunk[-1].row
        progress(done, total)
    stored = entry.file.name
    this.update(state=State.DONE, report=table.report.as_json(), file="")
    storage.let_go(str(stored))


JOB = JobKind("imports", "Imports", SLOW, _work)
