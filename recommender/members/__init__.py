"""Members and their events."""
