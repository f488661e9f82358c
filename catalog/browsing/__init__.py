"""Searching, filtering and sorting the catalogue, with a count beside each choice."""
