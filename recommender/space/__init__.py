"""Building the snapshot, and reading it."""
