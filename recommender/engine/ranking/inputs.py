"""What the ranking engine is given: a catalogue with a row for each product, and events."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import scipy

from recommender.engine.ranking.mentions import Mentions

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Catalogue:
    style: np.ndarray  # Unit rows; zeros for an untagged product.
    tags: scipy.sparse.csr_array  # Ones, products by features.
    text: np.ndarray  # Unit rows; zeros for a product without words.
    price: np.ndarray  # NaN if unknown.
    category: np.ndarray  # Codes; 0 if unknown.
    brand: np.ndarray
    listed: np.ndarray  # Days since the epoch; NaN if unknown.
    offerable: np.ndarray
    mentions: Mentions = field(default_factory=Mentions)
    # From 0 to 1, to settle ties. A product keeps its lot in whatever row it is; NaN is no product.
    lots: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.offerable)

    @cached_property
    def tagged(self) -> np.ndarray:
        return np.asarray(self.style.any(axis=1))

    @cached_property
    def worded(self) -> np.ndarray:
        return np.asarray(self.text.any(axis=1))

    @cached_property
    def order(self) -> np.ndarray:
        """The products' rows, by their lots."""
        if self.lots is None:
            return np.arange(len(self))
        return np.argsort(self.lots, kind="stable")[: np.isfinite(self.lots).sum()]


@dataclass(frozen=True)
class Events:
    """Arrays of one length, in time order."""

    members: np.ndarray  # Any ids that sort.
    products: np.ndarray  # Rows of the catalogue.
    kinds: np.ndarray
    days: np.ndarray  # Since the epoch.

    def __post_init__(self) -> None:
        # An empty list would otherwise arrive as floats, which cannot index.
        types = {"members": None, "products": np.int64, "kinds": np.int8, "days": np.float64}
        for name, dtype in types.items():
            object.__setattr__(self, name, np.asarray(getattr(self, name), dtype))

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, which: slice | np.ndarray) -> Events:
        return Events(
            self.members[which], self.products[which], self.kinds[which], self.days[which]
        )

    def split(self, share: float) -> tuple[Events, Events]:
        """About that share of the events, and the rest. No moment is on both sides."""
        if not len(self):
            return self, self
        cut = int(np.searchsorted(self.days, self.days[int(share * (len(self) - 1))]))
        return self[:cut], self[cut:]
