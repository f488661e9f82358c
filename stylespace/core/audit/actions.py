"""Reads `actions.csv`, in which a row words one action for its pages, endpoints and commands.

`about` is the model acted on, and then any of its relations that count as part of it. Its row is
the one in the address or, after a `+`, the first that is saved. `name` formats that row, or else
the arguments. A member has none, since nothing of hers may be kept. No `kind` means no entry.
"""

import csv
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.apps import apps
from django.db.models import Model

SIGN_INS, EXPORTS, OTHER = "sign-ins", "exports", "other"


@dataclass(frozen=True)
class Action:
    kind: str
    action: str
    about: str = ""
    name: str = ""

    @property
    def model(self) -> type[Model] | None:
        return apps.get_model(self.about.lstrip("+").split()[0]) if self.about else None

    @property
    def creates(self) -> bool:
        return self.about.startswith("+")

    @property
    def parts(self) -> list[str]:
        return self.about.split()[1:]


def request_of(method: str, route: str) -> str:
    return f"{method} {re.sub('<[^>]+>', '*', route)}"


@cache
def by_request() -> dict[str, Action]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return {request: Action(*row[:-1]) for row in rows for request in row[-1].split("; ")}


def kinds() -> list[str]:
    return sorted({OTHER, *(action.kind for action in by_request().values())} - {""})
