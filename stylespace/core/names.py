"""How names are compared: people type the same one in many ways."""

import re
import unicodedata
from functools import lru_cache

_MARKS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670]")
# Unicode does not decompose these, but people type them without their stroke or ligature.
_PLAIN = str.maketrans(dict(zip("đðħıłøæœ", [*"ddhilo", "ae", "oe"], strict=True)))


def tidy(name: str) -> str:
    return " ".join(name.split())


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, apostrophes or Unicode form."""
    return tidy(unicodedata.normalize("NFKC", name)).casefold().replace("’", "'")


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or vowel marks, for searching."""
    if not text.isascii():
        text = _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_PLAIN)
    return re.findall(r"[^\W_]+", text.casefold())
