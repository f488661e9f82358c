"""Finds the taxonomy's values and categories in running text, and whether the text says no."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from catalog.colour_names import colour_of
from catalog.models import Attribute
from catalog.signals import TAXONOMY
from catalog.taxonomy import index
from stylespace.core.names import words
from stylespace.core.stamps import kept

MOST_CHARACTERS = 3_000
_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[.,;:!?\n()|/&]")
_NO = frozenset(
    """no not non never nothing none without except excluding neither nor avoid hate dislike skip
    allergic dont doesnt didnt cant cannot wont isnt arent tired sick enough fewer""".split()
)
_NO_PAIRS = frozenset(
    "free of,free from,instead of,anything but,rather than,other than,away from,too many".split(",")
)
_YES_PAIRS = frozenset(
    "nothing but,get enough,never enough,why not,not only,wrong with,just enough".split(",")
)
# After these a “no” has run out, as in “no hoops but studs” or “no clasp and made of gold”.
_TURNS = frozenset(
    """. , ; : ! ? ( ) | but though however instead rather just only prefer so because since
    made maybe perhaps something than mind wait""".split()
)
_JOINS = frozenset("or nor and , / &".split())
_GRAMMAR = _NO | _TURNS | _JOINS | {"free"}
_ENDS = r"(?=[ \t]*(?:[.,;!|)\r\n]|$))"
_ANSWERED_NO = re.compile(rf"[ \t]*(?::| [-–])[ \t]*(?:no|none|n/a){_ENDS}", re.IGNORECASE)
_LACK = re.compile(
    rf"\b(?<!or )(?:no|without) ([\w ]{{1,40}}){_ENDS}|"
    rf"(?<![^.,;|(\n])([\w ]{{1,40}}){_ANSWERED_NO.pattern}",
    re.IGNORECASE,
)
_FREE_THINGS = frozenset("shipping delivery return gift spirit size form".split())
_REACH = 6  # Words that a “no” reaches over.


class Meaning(NamedTuple):
    """A value or, where `attribute` is 0, a category."""

    attribute: int
    value: int


class Mention(NamedTuple):
    meanings: tuple[Meaning, ...]
    words: str  # As the text has them.
    denied: bool
    start: int = 0


class _Span(NamedTuple):
    start: int
    end: int
    meanings: tuple[Meaning, ...]


@lru_cache(maxsize=100_000)
def stem(token: str) -> str:
    """The same for a word's singular and plural, and for “goldtone” and “gold”."""
    word = "".join(words(token)) or token
    if len(word) < 4 or word in _NO or word in _TURNS:
        return word
    word = re.sub("(?<=gold|lver|pper|onze|rass)(toned?|plated)$", "", word)
    return re.sub("ie$", "y", re.sub("(?<=ch|sh|ss)es$|(?<!s)s$", "", word))


class Phrases:
    """The longest phrase wins, so that “rose gold” is not also gold."""

    def __init__(self, categories: bool = True) -> None:
        self.taxonomy = taxonomy = index.current()
        self._colours: dict[str, list[Meaning]] = defaultdict(list)
        self._meanings: dict[tuple[str, ...], dict[Meaning, bool]] = defaultdict(dict)
        self._attributes = {
            tuple(map(stem, _TOKEN.findall(attribute.name))): attribute.pk
            for attribute in taxonomy.attributes
            if attribute.kind != Attribute.Kind.YES_NO
        }
        self._longest: dict[str, int] = {}
        for category in taxonomy.all_categories.values() if categories else ():
            self._learn(category.name, Meaning(0, taxonomy.category(category.pk).pk))
        for attribute in taxonomy.attributes:
            for value in taxonomy.values(attribute):
                names = [value.name]
                if colour_of(value.name):
                    self._colours[value.key].append(Meaning(attribute.pk, value.pk))
                if attribute.kind == Attribute.Kind.YES_NO or value.key in ("yes", "no"):
                    names = [attribute.name] * (value.key == "yes")
                for name in (*names, *value.synonyms):
                    self._learn(name, Meaning(attribute.pk, value.pk))

    @cached_property
    def of_values(self) -> "Phrases":
        """For the values within a category's name, such as “Silver rings”."""
        return Phrases(categories=False)

    def with_colours(self, meanings: tuple[Meaning, ...]) -> Iterator[Meaning]:
        """“GP” is gold as a metal, and so as a colour too, unless it means another one there."""
        yield from meanings
        spoken = {meaning.attribute for meaning in meanings}
        for attribute, value in meanings:
            key = self.taxonomy.all_values[value].key if attribute else ""
            yield from (m for m in self._colours.get(key, ()) if m.attribute not in spoken)

    def lacks(self, text: str) -> Iterator[tuple[int, str]]:
        """Attributes that it says there is none of, and its words: “No stones”, “Stone: none”."""
        for found in _LACK.finditer(text[:MOST_CHARACTERS]):
            name = tuple(map(stem, _TOKEN.findall(found[1] or found[2])))
            if name in self._attributes:
                yield self._attributes[name], found[0].strip()

    def _learn(self, name: str, meaning: Meaning) -> None:
        key = tuple(map(stem, _TOKEN.findall(name)))
        if len("".join(key)) < 2 or (name.isdecimal() and len(name) < 3):
            return  # A size such as “S” or “7” is everywhere, and seldom meant.
        shorthand = name.isupper() and name.isalpha() and len(name) < 4  # “AMY” is not Amy.
        self._meanings[key][meaning] = shorthand and self._meanings[key].get(meaning, True)
        self._longest[key[0]] = max(self._longest.get(key[0], 0), len(key))

    def find(self, text: str, every_word: bool = False) -> list[Mention]:
        """With `every_word`, the other words are mentions too, with no meanings."""
        tokens = list(_TOKEN.finditer(text[:MOST_CHARACTERS]))
        stems = [stem(token[0]) for token in tokens]
        spans = list(self._spans(tokens, stems))
        if every_word:
            taken = {at for span in spans for at in range(span.start, span.end)}
            loose = (
                at for at, word in enumerate(stems) if at not in taken and word not in _GRAMMAR
            )
            spans = sorted([*spans, *(_Span(at, at + 1, ()) for at in loose)])
        found = []
        for span, no in zip(spans, _denials(stems, spans), strict=True):
            if not _is_a_grade(span, spans, stems):
                start, end = tokens[span.start].start(), tokens[span.end - 1].end()
                no = no or bool(_ANSWERED_NO.match(text, end))
                found.append(Mention(span.meanings, text[start:end], no, start))
        return found

    def _spans(self, tokens: list[re.Match[str]], stems: list[str]) -> Iterator[_Span]:
        taken = 0
        for start, word in enumerate(stems):
            if start < taken or word not in self._longest:
                continue
            for end in range(min(start + self._longest[word], len(stems)), start, -1):
                known = self._meanings.get(tuple(stems[start:end]), {})
                capitals = tokens[start][0].isupper()
                if meanings := tuple(m for m, needs in known.items() if capitals or not needs):
                    yield _Span(start, taken := end, meanings)
                    break


def ends_in_no(text: str) -> bool:
    """Whether it says no to a word that would come next."""
    stems = list(map(stem, _TOKEN.findall(text)))
    return _no_before(stems, len(stems))


def _is_a_grade(span: _Span, spans: list[_Span], stems: list[str]) -> bool:
    """“14k” alone means gold, but in “14k rose gold” it only grades what follows."""
    if not stems[span.start][0].isdigit():
        return False
    own = {meaning.attribute for meaning in span.meanings}
    return any(s.start == span.end and own & {m.attribute for m in s.meanings} for s in spans)


def _denials(stems: list[str], spans: list[_Span]) -> list[bool]:
    denied = [_no_before(stems, span.start) or _free_after(stems, span.end) for span in spans]
    for at in range(1, len(spans)):  # Along a list: “no hoops, studs or drops”.
        if denied[at - 1] and _joined(stems, spans[at - 1], spans[at]):
            last = at
            while last + 1 < len(spans) and _joined(stems, spans[last], spans[last + 1]):
                last += 1
            closed = stems[spans[last].start - 1] != ","
            denied[at] |= closed and _no_before(stems, spans[at - 1].start, listed=True)
    return denied


def _joined(stems: list[str], one: _Span, other: _Span) -> bool:
    return one.end < other.start and _JOINS.issuperset(stems[one.end : other.start])


def _no_before(stems: list[str], start: int, listed: bool = False) -> bool:
    for at in range(start - 1, max(start - 1 - _REACH * (1 + listed), -1), -1):
        word, pair = stems[at], " ".join(stems[max(at - 1, 0) : at + 1])
        if word == "non" or pair in _YES_PAIRS:
            return word == "non" and at == start - 1
        if word in _NO or pair in _NO_PAIRS:
            return True
        if (word in _TURNS and not (listed and word == ",")) or (word == "and" and at < start - 1):
            return False
    return False


def _free_after(stems: list[str], end: int) -> bool:
    """“Nickel-free”, and “nickel and lead free”."""
    for at in range(end, min(end + _REACH, len(stems)), 2):
        if stems[at] == "free":
            following = stems[at + 1 : at + 2]
            return _FREE_THINGS.isdisjoint(following) and following not in (["of"], ["from"])
        if stems[at] not in _JOINS or (stems[at] == "," and stems[at + 2 : at + 3] == ["free"]):
            return False
    return False


current = kept(TAXONOMY, Phrases)
