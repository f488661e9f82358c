"""`stylespace link`."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from stylespace.core import links
from stylespace.core.errors import Refused
from stylespace.core.models import User
from stylespace.management.base import ShopCommand


class Command(ShopCommand):
    help = "Print a one-time link that sets a person's password, for an admin who is locked out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the person's sign-in name")
        parser.add_argument("--port", type=int, default=8000, help="the port that `serve` uses")

    def handle(self, *args: Any, name: str, port: int, **options: Any) -> None:
        person = User.objects.named(name).filter(is_active=True).first()
        if person is None or not person.roles:
            raise Refused(f"No active person with a role is named “{name}”.")
        address = settings.SITE_URL or f"http://127.0.0.1:{port}"
        self.stdout.write(address + links.password_link(person))
