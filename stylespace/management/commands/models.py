"""`stylespace models`."""

from typing import Any

from django.core.management import BaseCommand, CommandError

from stylespace.core.errors import Unavailable
from stylespace.core.pretrained import MODELS


class Command(BaseCommand):
    help = "Download the pretrained models now, not at first use, and print the folder of each."

    def handle(self, *args: Any, **options: Any) -> None:
        for model in MODELS:
            try:
                found = model.why_off() or model.folder()
            except Unavailable as error:
                if not model.aids:
                    raise CommandError(error) from None
                found = str(error)
            self.stdout.write(f"{model.title}: {found}")
