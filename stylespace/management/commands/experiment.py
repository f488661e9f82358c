"""`stylespace experiment`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from recommender.experiments import files, verdicts
from stylespace.core.errors import Refused
from stylespace.core.tables.reading import read_path
from stylespace.core.tables.table import SPELLING_CHOICES, Spelling
from stylespace.core.tables.writing import csv_lines
from stylespace.management.base import ShopCommand


def _file(path: Path) -> files.File:
    try:
        return files.File(str(path), read_path(path))
    except Refused as refusal:
        raise Refused(f"{path}: {refusal}") from None


class Command(ShopCommand):
    help = "Estimate an experiment's long-term effect from its short-term metrics, as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add, listed = parser.add_argument, files.column_names
        add("history", type=Path, metavar="HISTORY", help="earlier members, with their outcome")
        add("experiment", type=Path, metavar="EXPERIMENT", help="its members, with an arm column")
        add("--outcome", required=True, metavar="COL", help="the long-term value")
        add("--metrics", required=True, type=listed, metavar="A,B", help="the short-term metrics")
        add("--controls", default=[], type=listed, metavar="C,D", help="known before the split")
        add("--control-arm", required=True, metavar="NAME", help="the arm to compare others with")
        add("--skip-invalid", action="store_true", help="leave out rows with missing or bad cells")
        for name in ("decimal", "encoding"):
            add(f"--{name}", default="", choices=SPELLING_CHOICES[name], help="if it is unclear")

    def set_up(self) -> None:
        """It reads two files, and needs no shop."""

    def handle(self, *args: Any, **options: Any) -> None:
        asked = ("outcome", "metrics", "controls", "control_arm", "skip_invalid")
        spelling = Spelling(decimal=options["decimal"], encoding=options["encoding"])
        question = files.Question(**{name: options[name] for name in asked}, spelling=spelling)
        report = files.analyse(_file(options["history"]), _file(options["experiment"]), question)
        report = verdicts.judged(report, verdicts.tests_in(report))
        standing = f"{'Validated' if report['validated'] else 'Not validated'}. {report['why']}"
        for line in (*(report["failures"] or [standing]), *report["notes"]):
            self.say(line)
        if report["uneven"]:
            sizes = ", ".join(f"{arm['members']:,} in “{arm['name']}”" for arm in report["arms"])
            self.say(f"The split is uneven: {sizes}. Unless planned, the figures may mislead.")
        self.write_csv(csv_lines(files.HEADER, files.rows(report)))
