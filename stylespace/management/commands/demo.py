"""`stylespace demo`."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from stylespace.core import links
from stylespace.demo import shop
from stylespace.folders import add_demo_size
from stylespace.management.base import ShopCommand
from stylespace.serving import serve


class Command(ShopCommand):
    help = "Make up a jewelry shop and serve it. A folder that holds real data is never touched."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_demo_size(parser)
        parser.add_argument("--no-serve", action="store_true")
        parser.add_argument("--port", type=int, default=8000)

    def set_up(self) -> None:
        shop.refuse_real_data()  # Before even a migration.
        super().set_up()

    def handle(self, *args: Any, products: int, members: int, seed: int, **options: Any) -> None:
        shop.make(products, members, seed, self.say)
        self.say(f"The made-up shop is in {settings.DATA_DIR}")
        if not options["no_serve"]:
            serve("127.0.0.1", options["port"], self.greet)

    def greet(self, address: str) -> None:
        self.say("Each link signs you in once. Ctrl-C stops the demo; starting it prints new ones.")
        for role, person in shop.visitors().items():
            self.stdout.write(f"{role:8} {address}{links.sign_in_link(person)}")
        self.stdout.flush()
