"""Texts → numbered words, and the word of each title that names the thing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

# In "Black Boots" and "Boots Black" no statistic can tell the colour from the thing.
COLOURS = frozenset(
    """beige black blue bronze brown burgundy camel charcoal cream dark ecru gold golden gray green
    grey indigo ivory khaki light multi multicolor multicolour navy nude olive orange pale pink
    purple red silver tan taupe teal violet white yellow""".split()
)
STOP_WORDS = ENGLISH_STOP_WORDS - set("back bottom fire front full side thick thin top".split())
# What follows these qualifies the thing: "Dress in Navy", "Ring with Pearls", "Hoops - Small".
BREAKS = frozenset("in with for by from - – — | , : ( /".split())
TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|(?<= )[-–—/](?= )|[|,:(]")
MOST_CHARACTERS = 500  # Long descriptions end in care and delivery notes, and cost time.
FIRST_MARGIN = 0.9  # English puts the noun last, so first words must vary clearly less to win.
DOUBT = 3  # Sightings elsewhere that every word starts with, so that one proves little.
END_BONUS = 3


@dataclass(frozen=True)
class Field:
    """One text of every product, as a run of words in reading order."""

    rows: np.ndarray
    words: np.ndarray
    phrases: np.ndarray  # Rises at each break and each new product.


def read(*columns: Sequence[str]) -> tuple[list[Field], list[str]]:
    """A field for each column of texts, without stop words and numbers, and their vocabulary."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    runs = []
    for texts in columns:
        split = {
            text: [*map(numbers.__getitem__, TOKEN.findall(text[:MOST_CHARACTERS].lower()))]
            for text in dict.fromkeys(texts)
        }
        lists = [split[text] for text in texts]
        rows = np.repeat(np.arange(len(lists)), np.array([*map(len, lists)], int))
        runs.append((rows, np.fromiter(chain.from_iterable(lists), np.int64, len(rows))))
    vocabulary = sorted(filter(_is_word, numbers))
    renumbered = np.full(len(numbers), -1)
    renumbered[[numbers[word] for word in vocabulary]] = np.arange(len(vocabulary))
    breaks = np.array([token in BREAKS for token in numbers], bool)
    fields = []
    for rows, tokens in runs:
        words, phrases = renumbered[tokens], rows + np.cumsum(breaks[tokens])
        fields.append(Field(rows[words >= 0], words[words >= 0], phrases[words >= 0]))
    return fields, vocabulary


def nouns(titles: Field, colours: np.ndarray) -> np.ndarray:
    """The places in `titles` of the words that name the things, at most one for each product.

    A shop has few kinds of thing and many ways to qualify them, so its nouns stand at the end of
    the phrase where words vary less. A word that usually stands there is a noun anywhere.
    """
    places = np.flatnonzero(~colours[titles.words])
    if not len(places):
        return places
    rows, words, phrases = titles.rows[places], titles.words[places], titles.phrases[places]
    first = np.diff(rows, prepend=-1) > 0
    opening = phrases == phrases[first][np.cumsum(first) - 1]
    last = opening & (np.diff(phrases, append=-1) != 0)
    end = first if _entropy(words[first]) < FIRST_MARGIN * _entropy(words[last]) else last
    habit = np.bincount(words, end) / (np.bincount(words) + DOUBT)
    order = np.lexsort((-habit[words] * np.where(end, END_BONUS, 1), rows))
    return places[order[first]]


def _is_word(token: str) -> bool:
    return token not in STOP_WORDS and token not in BREAKS and not any(map(str.isdigit, token))


def _entropy(words: np.ndarray) -> float:
    shares = np.unique(words, return_counts=True)[1] / len(words)
    return float(-shares @ np.log(shares))
