"""`stylespace import`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from stylespace.core.errors import Refused
from stylespace.core.logs import printable
from stylespace.core.plurals import count_of
from stylespace.core.tables import importing, kinds
from stylespace.core.tables.report import Report
from stylespace.core.tables.table import SPELLING_CHOICES, Spelling
from stylespace.management.base import ShopCommand

SHOWN = 50


class Command(ShopCommand):
    help = "Check a whole file, then write it. A bad row means that nothing is written."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=sorted(kinds.IMPORTS))
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="check it, and write nothing")
        parser.add_argument("--skip-invalid", action="store_true", help="write the good rows")
        for name, choices in SPELLING_CHOICES.items():
            parser.add_argument(
                f"--{name}", choices=list(choices), default="", help="where the file leaves it open"
            )

    def handle(self, *args: Any, kind: str, file: Path, **options: Any) -> None:
        spelling = Spelling(**{name: options[name] for name in SPELLING_CHOICES})
        try:
            checked = importing.check_path(kind, file, spelling)
        except Refused as refusal:
            raise Refused(printable(f"{file}: {refusal}")) from None
        except MemoryError:
            raise Refused(f"{file}: there is not enough memory to check it. Split it.") from None
        report = checked.table.report
        self.describe(file, report, options["dry_run"])
        if report.bad and not options["skip_invalid"]:
            raise Refused(
                f"{file}: nothing was written, because of {count_of(report.bad, 'bad row')}. "
                "Mend them, or add --skip-invalid to write the rest."
            )
        if not options["dry_run"]:
            known = len(report.warnings)
            importing.write_now(checked, file.name, self.progress)
            for warning in report.warnings[known:][:SHOWN]:
                self.say(f"{file}: warning: {warning}")
        ending = " (dry run: nothing was written)" if options["dry_run"] else ""
        self.stdout.write(f"{kind}: {report.summary}{ending}")

    def describe(self, file: Path, report: Report, in_full: bool) -> None:
        self.say(f"{file}: {report.heading}.")
        if in_full:
            for heading, meaning in report.used:
                self.say(f"  {heading} -> {meaning}")
            for name, what in report.changes[:SHOWN]:
                self.say(f"  {name}: {what}")
        if report.unused:
            more = f" and {len(report.unused) - 8} more" if len(report.unused) > 8 else ""
            self.say(f"Columns not used: {', '.join(report.unused[:8])}{more}.")
        for note in report.remarks:
            self.say(note)
        for label, found, total in (
            ("warning: ", report.warnings, report.warned),
            ("", report.problems, report.bad),
        ):
            for problem in found[:SHOWN]:
                self.say(f"{file}: {label}{problem}")
            if total > SHOWN:
                self.say(f"{file}: {label}... and {total - SHOWN:,} more.")

    def say(self, message: str) -> None:
        super().say(printable(message))  # It quotes the file.

    def progress(self, done: int, total: int) -> None:
        if self.stderr.isatty():
            self.stderr.write(
                f"Written {done:,} of {total:,}", str, "\n" if done == total else "\r"
            )
