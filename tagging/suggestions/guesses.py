"""The suggestions as their job last left them. Reading them needs no classifier."""

import io
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from stylespace.core.fields import Ids
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import LONG, JobKind, lazily
from stylespace.core.stamps import kept
from tagging.models import Guesses

STAMP = "guesses"
METHOD = "2"  # Raise it when the method changes, and every shop learns again.
ENOUGH = 30  # Cases behind any figure that is acted on.
SURE, WORTH_A_LOOK = 0.9, 0.05
NONE = 0  # Stands for “none of these” among values.
OTHER = -1  # Stands for any value that is not on offer. It is learned, but never suggested.
# A row for each likely value of each unanswered product, in order of product and then of chance.
ROW = np.dtype(
    [
        ("product", "<i8"),
        ("value", "<i8"),
        ("chance", "<f4"),
        ("chosen", "?"),  # It is part of the likeliest whole answer,
        ("confidence", "<f4"),  # which has this probability.
    ]
)


class Guess(NamedTuple):
    values: Ids
    confidence: float
    chances: dict[int, float]


def of_none(products: np.ndarray, confidence: float) -> np.ndarray:
    """Rows that guess “none of these”."""
    return np.array([(pk, NONE, confidence, True, confidence) for pk in products.tolist()], ROW)


def packed(rows: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, rows, allow_pickle=False)
    return buffer.getvalue()


class _Table:
    def __init__(self, attribute: int) -> None:
        stored = Guesses.objects.filter(pk=attribute).values_list("arrays", flat=True).first()
        self.rows = np.load(io.BytesIO(stored), allow_pickle=False) if stored else np.zeros(0, ROW)
        self.products = np.ascontiguousarray(self.rows["product"])
        self.tenths = np.zeros(self.products.max(initial=0) + 1, np.int8)
        self.tenths[self.products] = self.rows["confidence"] * 10


class Guessed:
    def __init__(self, before: "Guessed | None") -> None:
        self.inputs = dict(Guesses.objects.values_list("attribute", "inputs"))
        tables = before._tables.copy() if before else {}
        self._tables: dict[int, _Table] = {
            pk: table
            for pk, table in tables.items()
            if before and before.inputs[pk] == self.inputs.get(pk)
        }
        self.likeliest = lru_cache(maxsize=16)(self._likeliest)

    def _table(self, attribute: int) -> _Table | None:
        if attribute in self.inputs and attribute not in self._tables:
            self._tables[attribute] = _Table(attribute)
        return self._tables.get(attribute)

    def rows(self, attribute: int) -> np.ndarray:
        return table.rows if (table := self._table(attribute)) else np.zeros(0, ROW)

    def of(self, product: int, attribute: int) -> Guess | None:
        if (table := self._table(attribute)) is None:
            return None
        start, end = table.products.searchsorted([product, product + 1])
        if not (rows := table.rows[start:end].tolist()):
            return None
        values = tuple(sorted(row[1] for row in rows if row[3] and row[1] != NONE))
        return Guess(values, round(rows[0][4], 4), {row[1]: round(row[2], 4) for row in rows})

    def sureness(self, product: int, attributes: Iterable[int]) -> int:
        """The mean confidence over these questions, in tenths. No guess counts as none."""
        tables = list(map(self._table, attributes))
        known = (int(t.tenths[product]) for t in tables if t and product < len(t.tenths))
        return sum(known) // max(len(tables), 1)

    def _likeliest(self, attribute: int, value: int) -> list[int]:
        rows = self.rows(attribute)
        rows = rows[(rows["value"] == value) & (rows["chance"] >= WORTH_A_LOOK)]
        return list(rows["product"][np.argsort(-rows["chance"], kind="stable")].tolist())


_last: list[Guessed | None] = [None]


def _load_current() -> Guessed:
    """Reads again only the attributes that were learned again."""
    _last[0] = guessed = Guessed(_last[0])
    return guessed


current = kept(STAMP, _load_current)


def figures() -> dict[int, dict[str, Any]]:
    return dict(Guesses.objects.values_list("attribute", "figures"))


def ask(**_: Any) -> None:
    want(JOB.name)


JOB = JobKind(
    "suggestions",
    "Suggested tags",
    LONG,
    lazily("tagging.suggestions.learning.learn"),
    quiet=4,
    patience=60,
    setup=lambda: METHOD,
)
