"""The words that set a theme's sentences apart from the other themes'."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log

from recommender.engine.words import STOP_WORDS

KEYWORDS = 6
_WORD = re.compile(r"(?:\bno )?[^\W\d_]+(?:['’][^\W\d_]+)?")  # “No hoops” is not hoops.
_FILLER = STOP_WORDS | set("just really bit did does got im quite like way".split())


def _says_something(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and word not in _FILLER


def _terms(sentence: str) -> set[str]:
    words = [
        word if _says_something(word.removeprefix("no ")) else ""
        for word in _WORD.findall(sentence.lower())
    ]
    return {*filter(None, words), *(" ".join(pair) for pair in pairwise(words) if all(pair))}


def keywords(themes: Mapping[int, Sequence[tuple[int, str]]]) -> dict[int, list[str]]:
    """From (speaker, sentence) pairs. A word that only one speaker uses is left out."""
    shares: dict[int, dict[str, float]] = {}
    usual: dict[str, float] = defaultdict(float)
    for theme, said in themes.items():
        voiced = {(speaker, term) for speaker, sentence in said for term in _terms(sentence)}
        counts, speakers = Counter(term for _, term in voiced), len(dict(said))
        shares[theme] = {term: count / speakers for term, count in counts.items() if count > 1}
        for term, share in shares[theme].items():
            usual[term] += share / (len(themes) + 1)
    return {
        theme: _best({term: share * log(share / usual[term]) for term, share in own.items()})
        for theme, own in shares.items()
    }


def _best(scores: dict[str, float]) -> list[str]:
    chosen: list[str] = []
    used: set[str] = set()
    for term in sorted(scores, key=lambda term: (-scores[term] * (1 + term.count(" ") / 2), term)):
        stems = {re.sub("(?<=ss)es$|(?<!s)s$", "", word) for word in term.split()}
        if len(chosen) < KEYWORDS and not stems & used:
            chosen.append(term)
            used |= stems
    return chosen
