"""`stylespace rebuild`."""

from typing import Any

from stylespace.core.jobs.running import finish_owed
from stylespace.management.base import ShopCommand


class Command(ShopCommand):
    help = "Do all owed background work in this process, and wait for any that a worker holds."

    def handle(self, *args: Any, **options: Any) -> None:
        finish_owed(self.say)
        self.say("Everything is up to date.")
