"""The newest stages, lined up with the products and the stock as they are right now."""

import threading
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from catalog.browsing import listing
from catalog.signals import PRODUCTS
from recommender.engine.taste import TasteGraph
from recommender.space import stages
from recommender.space.building import POPULARITY_JOB, STYLE_JOB
from stylespace.core import stamps

COMMON = 0.8
JOBS = ("tags", "consensus", STYLE_JOB.name, POPULARITY_JOB.name)


class Snapshot:
    """A product that is newer than a stage gets zeros from it."""

    def __init__(self, files: dict[str, str]) -> None:
        shop = listing.current()
        ids = np.flatnonzero(shop.exists)
        self.ids: list[int] = ids.tolist()
        self.row_of = {pk: row for row, pk in enumerate(self.ids)}
        self._style = stages.load(STYLE_JOB.name, files.get(STYLE_JOB.name))
        popular = stages.load(POPULARITY_JOB.name, files.get(POPULARITY_JOB.name))
        self.graph = TasteGraph(
            _lined_up(ids, self._style, "vectors", (1,)),
            _lined_up(ids, popular, "scores", ()),
            shop.offerable[ids],
        )

    def rows(self, ids: Iterable[int]) -> list[int]:
        return [self.row_of[pk] for pk in ids if pk in self.row_of]

    def features(self, pk: int) -> list[int]:
        """Its features when the space was built, the rarest first, less the commonplace."""
        if self._style is None:
            return []
        ids, starts = self._style["ids"], self._style["starts"]
        at = int(ids.searchsorted(pk))
        if at == len(ids) or ids[at] != pk:
            return []
        own = self._style["features"][starts[at] : starts[at + 1]].tolist()
        telling = [f for f in own if self._frequency[f] < COMMON * len(ids)]
        return sorted(telling, key=self._frequency.__getitem__)

    @cached_property
    def _frequency(self) -> Counter[int]:
        found = np.unique(self._style["features"] if self._style else [], return_counts=True)
        return Counter(dict(zip(*(column.tolist() for column in found), strict=True)))


def _lined_up(ids: np.ndarray, stage: stages.Arrays | None, name: str, shape: tuple) -> np.ndarray:
    if stage is None:
        return np.zeros((len(ids), *shape), np.float32)
    if np.array_equal(ids, stage["ids"]):
        return stage[name]
    lined = np.zeros((len(ids), *stage[name].shape[1:]), stage[name].dtype)
    _, ours, theirs = np.intersect1d(ids, stage["ids"], assume_unique=True, return_indices=True)
    lined[ours] = stage[name][theirs]
    return lined


_kept: dict[str, Snapshot] = {}
_loading = threading.Lock()


def current() -> Snapshot:
    files = stages.newest()
    version = f"{stamps.current(PRODUCTS)} {sorted(files.values())}"
    with _loading:
        if version not in _kept:
            _kept.clear()
            _kept[version] = Snapshot(files)
        return _kept[version]
