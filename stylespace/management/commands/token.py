"""`stylespace token`."""

from argparse import ArgumentParser
from typing import Any

from stylespace.core import tokens
from stylespace.core.models import Role
from stylespace.management.base import ShopCommand


class Command(ShopCommand):
    help = "Print a new API token. It is shown once, and ends when its account is deactivated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the account that it acts as, made if it is new")
        parser.add_argument("--role", required=True, choices=Role.values)

    def handle(self, *args: Any, name: str, role: str, **options: Any) -> None:
        self.stdout.write(tokens.issue(name, role))
