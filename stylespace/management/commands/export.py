"""`stylespace export`."""

from argparse import ArgumentParser, ArgumentTypeError
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.jobs.running import finish_owed
from stylespace.core.tables import kinds
from stylespace.core.tables.reading import decode, read_path
from stylespace.core.tables.writing import csv_lines
from stylespace.management.base import ShopCommand


def up_to(most: int, text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= most:
        raise ArgumentTypeError(f"must be a whole number from 1 to {most}")
    return int(text)


def listed_names(text: str) -> frozenset[str]:
    try:
        lines = decode(read_path(Path(text)))[0].splitlines()
    except Refused as refusal:
        raise ArgumentTypeError(f"{text}: {refusal}") from None
    return frozenset(filter(None, (line.strip().strip('"') for line in lines)))


class Command(ShopCommand):
    help = "Write UTF-8 CSV to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        commands = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
        for name, export in sorted(kinds.EXPORTS.items()):
            command = commands.add_parser(name, help=export.about)
            if export.listed:
                command.add_argument(
                    "--only",
                    type=listed_names,
                    metavar="FILE",
                    help=f"keep the {export.listed}s listed in FILE, one a line",
                )
            if export.top:
                command.add_argument(
                    "--top",
                    type=partial(up_to, limits.LIST_LENGTH),
                    metavar="N",
                    help=f"default: {export.top}",
                )
            if export.most_count:
                command.add_argument("--count", type=partial(up_to, export.most_count), metavar="N")
            for option, choices in export.choices.items():
                command.add_argument(f"--{option}", choices=choices, default=choices[0])

    def handle(self, *args: Any, kind: str, **options: Any) -> None:
        export = kinds.EXPORTS[kind]
        more = (export.needs_for.get(options[option], ()) for option in export.choices)
        finish_owed(only=[*export.needs, *chain.from_iterable(more)])
        request = kinds.Wanted(
            only=options.get("only"),
            top=options.get("top") or export.top,
            choices={option: options[option] for option in export.choices},
            count=options.get("count") or 0,
            say=self.say,
        )
        self.write_csv(csv_lines(export.header, export.rows(request)))
