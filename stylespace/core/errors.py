"""The errors that are meant for users to read."""

import hashlib

from django.db.models import Model


class Refused(Exception):
    """A request that cannot be met. Pages, the API and commands all show its message as it is."""


class Outage(Exception):
    """Something that the shop rests on is away. The same request may work in a moment."""


class Unavailable(Refused):
    """A pretrained model cannot be had. All that does not rest on it goes on."""


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__(
            "Someone else changed this while you were editing, so nothing was saved. "
            "Open it again to see their change."
        )


def fingerprint(*rows: Model, without: tuple[str, ...] = ("version", "position", "cover")) -> str:
    """Differs once any of the rows does. A form carries it, to find out if it has gone stale."""
    fields = [
        getattr(row, field.attname)
        for row in rows
        for field in row._meta.concrete_fields
        if field.name not in without
    ]
    return hashlib.sha256(repr(fields).encode()).hexdigest()[:16]
