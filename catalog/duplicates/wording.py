"""Pairs of products that say the same, and are not merely one design in two colours or sizes."""

from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from catalog.duplicates import pairing
from catalog.duplicates.pairing import CROWD, Pair
from stylespace.core.names import words

NOISE = frozenset({"a", "and", "copy", "duplicate", "in", "new", "of", "the", "with"})
TELLING = 8  # The different words that make a description more than a label.
SPECIFIC = 3  # The words that make a title more than a colour and a kind.
OVERLAP = 0.8
MOST_COMPARED = 12


class Listing(NamedTuple):
    title: str
    brand: str
    description: str
    colours: frozenset[str] = frozenset()
    pictured: bool = False


def _terms(text: str) -> tuple[str, ...]:
    return tuple(sorted(set(words(text)) - NOISE))


def alike(listings: Mapping[int, Listing]) -> dict[Pair, str]:
    """Compares only those with the same words in their titles, their descriptions or both."""
    titles = {pk: _terms(own.title) for pk, own in listings.items()}
    bodies = {pk: " ".join(_terms(own.description)) for pk, own in listings.items()}
    uses = Counter(word for title in titles.values() for word in title)

    def evidence(a: int, b: int) -> str:
        one, other = listings[a], listings[b]
        if not _same_title(set(titles[a]), set(titles[b])) or _told_apart(one, other):
            return ""
        named = {*titles[a], *titles[b]}  # Many a description only repeats the title.
        ours, theirs = set(bodies[a].split()) - named, set(bodies[b].split()) - named
        if ours and theirs:
            measured = any(not word.isalpha() for word in ours ^ theirs)
            if measured or len(ours & theirs) < OVERLAP * len(ours | theirs):
                return ""
            if len(ours) >= TELLING:
                return "text"
        rare = len(titles[a]) >= SPECIFIC or min(uses[word] for word in titles[a]) <= CROWD
        return "title" if rare and not (one.pictured and other.pictured) else ""

    both = {pk: (titles[pk], body) for pk, body in bodies.items() if body}
    pairs: set[Pair] = set()
    for keys in (titles, bodies, both):
        pairs |= pairing.sharing(((pk, key) for pk, key in keys.items() if key), MOST_COMPARED)
    return pairing.uncrowded({pair: why for pair in pairs if (why := evidence(*pair))})


def _same_title(ours: set[str], theirs: set[str]) -> bool:
    """But for one slip of spelling. Any other word may be a colour, a size or a stone."""
    extra, lacking = list(ours - theirs), list(theirs - ours)
    if len(extra) == len(lacking) == 1 and (extra[0] + lacking[0]).isalpha():
        return bool(get_close_matches(extra[0], lacking, cutoff=0.85))
    return bool(ours) and ours == theirs


def _told_apart(one: Listing, other: Listing) -> bool:
    brands = {_terms(one.brand), _terms(other.brand)} - {()}
    return len(brands) > 1 or bool(
        one.colours and other.colours and not one.colours & other.colours
    )
