"""Clears deleted rows out of the database's own files."""

from django.db import connection

WAIT = 2_000  # Milliseconds. Writers wait as long as this does.


def scrub() -> None:
    """SQLite zeroes what is deleted, but its log keeps the old pages until it is emptied.

    Should a long read be in the way, later writes overwrite them instead.
    """
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute(f"PRAGMA busy_timeout={WAIT}")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout={usual}")
