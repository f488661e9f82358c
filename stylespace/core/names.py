"""How names are compared: people type the same one in many ways."""

import re
import unicodedata
from functools import lru_cache


def tidy(name: str) -> str:
    return " ".join(name.split())


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, apostrophes or Unicode form."""
    return tidy(unicodedata.normalize("NFKC", name)).casefold().replace("’", "'")


def words(text: str) -> list[str]:
    """The words of a text, without case or accents, for searching."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[^\W_]+", text.casefold())
