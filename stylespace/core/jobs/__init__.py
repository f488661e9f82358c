"""Background work. The database remembers what is owed; Celery only carries the nudge."""
