"""Finding a pretrained model's files: in a folder that the admin chose, or on the hub by name."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings

from stylespace.core.errors import Unavailable

# The hub's client reads these once, when it is imported, and transformers may import it first.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")

OFF = "off"
INSTALL = (
    "Photo models are not installed. To turn them on, install Stylespace with its “vision” extra "
    "(in a checkout: pip install '.[vision]'), and start it again."
)


@dataclass(frozen=True)
class Pretrained:
    """`setting` holds a hub name, a folder or “off”. Only `files` are read, and none is code.

    One that `aids` another is off whenever that is, and is no great loss if it cannot be had.
    """

    title: str
    setting: str
    files: Sequence[str]
    needs_vision: bool = False
    aids: "Pretrained | None" = None

    @property
    def source(self) -> str:
        return str(getattr(settings, self.setting))

    def why_off(self) -> str:
        """How to turn it on, or nothing if it is on. Neither loads nor downloads anything."""
        if self.source == OFF:
            return (
                f"The {self.title} is turned off. To turn it on, unset STYLESPACE_{self.setting}."
            )
        if self.aids:
            return self.aids.why_off()
        installed = not self.needs_vision or (find_spec("torch") and find_spec("transformers"))
        return "" if installed else INSTALL

    def setup(self) -> str:
        return OFF if self.why_off() else self.source

    def folder(self, expected: str = "") -> Path:
        """Asks the hub only for what is not on this machine yet.

        `expected` is the source in the process that shared out the work.
        """
        if expected not in ("", self.source):
            raise Unavailable(f"This worker's {self.title} is not {expected}.")
        if reason := self.why_off():
            raise Unavailable(reason)
        own = Path(self.source).expanduser()
        if not own.is_absolute():
            return self._from_the_hub()
        if missing := self._missing(own):
            raise Unavailable(f"{own} lacks the {self.title}'s {', '.join(missing)}.")
        return own

    def _missing(self, folder: Path) -> list[str]:
        return [name for name in self.files if not (folder / name).is_file()]

    def _from_the_hub(self) -> Path:
        from huggingface_hub import snapshot_download

        def fetch(local: bool) -> Path:
            found = snapshot_download(
                self.source, allow_patterns=list(self.files), local_files_only=local
            )
            if missing := self._missing(Path(found)):
                raise FileNotFoundError(f"it has no {', '.join(missing)}")
            return Path(found)

        with suppress(OSError, ValueError):
            return fetch(local=True)
        try:
            return fetch(local=False)
        except Exception as error:  # The hub's client lets its HTTP library's errors through.
            raise Unavailable(
                f"The {self.title} “{self.source}” could not be downloaded "
                f"({str(error).partition(chr(10))[0][:200]}). To supply it yourself, put its "
                f"{', '.join(self.files)} in a folder, set STYLESPACE_{self.setting} to that "
                "folder's full path, and start Stylespace again."
            ) from None


MODELS: list[Pretrained] = []


def register(model: Pretrained) -> None:
    MODELS.append(model)
