"""A number with its noun, as a message says it."""

from django.template.defaultfilters import pluralize

HAS = " has,s have"


def count_of(number: int, noun: str, endings: str = "s") -> str:
    """“1 row”, “1,200 rows”. `endings` is as Django's `pluralize` takes it: "es", " is,s are"."""
    return f"{number:,} {noun}{pluralize(number, endings)}"
