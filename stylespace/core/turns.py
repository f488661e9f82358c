"""Makes writers of the catalogue, its tags and the queue take turns."""

from django.db import connection

_LOCK = 1


def take_turn() -> None:
    """Call it first in a transaction. What the transaction then reads stays true until it ends.

    SQLite's writers always take turns. On PostgreSQL these would queue at the same job rows
    anyway, and one lock taken first cannot deadlock as several taken in passing can.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
