"""Cells that hold a list (“a; b”) or tags (“Metal: Gold; Stone: Opal”)."""

import re
from collections.abc import Iterable
from functools import lru_cache

from stylespace.core import limits
from stylespace.core.names import name_key, tidy
from stylespace.core.tables.table import BadCell, Row

_PART = re.compile(r"(?:\\.|[^;\n])+")
_PAIR = re.compile(r"((?:\\.|[^:\\])*):(.*)")


def _escape(name: str) -> str:
    return re.sub(r"([\\;:])", r"\\\1", name)


def _unescape(text: str) -> str:
    return re.sub(r"\\([\\;:])", r"\1", text) if "\\" in text else text


def join_list(names: Iterable[str]) -> str:
    return "; ".join(map(_escape, names))


def join_tags(pairs: Iterable[tuple[str, str]]) -> str:
    return "; ".join(f"{_escape(attribute)}: {_escape(value)}" for attribute, value in pairs)


def checked(field: str, names: Iterable[str]) -> list[str]:
    """Tidy names, each once, in their first spelling."""
    found: dict[str, str] = {}
    for name in filter(None, map(tidy, names)):
        if len(name) > limits.NAME_CHARACTERS:
            raise BadCell(
                field, f"“{name[:30]}…” is longer than {limits.NAME_CHARACTERS} characters."
            )
        found.setdefault(name_key(name), name)
    return list(found.values())


def read_list(row: Row, field: str) -> list[str]:
    return checked(field, map(_unescape, _PART.findall(row.text(field))))


def read_commas(row: Row, field: str) -> list[str]:
    """Shopify's and WooCommerce's lists. WooCommerce writes a comma in a name as “\\,”."""
    parts = re.split(r"(?<!\\),", row.text(field))
    return checked(field, (part.replace("\\,", ",") for part in parts))


def read_tags(row: Row, field: str) -> list[tuple[str, str]]:
    """(attribute, value) pairs. A part with no colon has an empty attribute."""
    return [_tag(field, part) for part in filter(str.strip, _PART.findall(row.text(field)))]


@lru_cache(maxsize=2_000)
def _tag(field: str, part: str) -> tuple[str, str]:
    found = _PAIR.fullmatch(part)
    attribute, value = (tidy(_unescape(end)) for end in (found.groups() if found else ("", part)))
    if found and re.search(r"[,|] *[^\W\d][^:,\\]{0,255}: ", found[2]):
        raise BadCell(field, f"Separate tags with semicolons: “{part.strip()[:60]}”.")
    if found and not attribute:
        raise BadCell(field, f"“{part.strip()[:60]}” names no attribute before its colon.")
    if max(len(attribute), len(value)) > limits.NAME_CHARACTERS:
        raise BadCell(field, f"A tag is longer than {limits.NAME_CHARACTERS} characters.")
    return attribute, value
