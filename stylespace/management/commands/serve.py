"""`stylespace serve`."""

from argparse import ArgumentParser
from typing import Any

from stylespace.core import links
from stylespace.management.base import ShopCommand
from stylespace.serving import serve


class Command(ShopCommand):
    help = "Run the site, and the embedded workers unless REDIS_URL is set."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        serve(host, port, self.greet)

    def greet(self, address: str) -> None:
        self.say(f"Stylespace is running at {address}/ (Ctrl-C stops it).")
        if links.needs_first_admin():
            self.say("Open this one-time link to create the first admin:")
            self.stdout.write(address + links.first_admin_link())
            self.stdout.flush()
