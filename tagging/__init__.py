"""Votes, the tags that come of them, and the taxonomy editor."""
