"""The behaviour stage: all that is learned from events alone, stored as plain arrays."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import scipy

from recommender.engine.ranking.demand import learn_demand, pace
from recommender.engine.ranking.inputs import Arrays, Events
from recommender.engine.ranking.links import learn_links
from recommender.engine.ranking.opinions import numbered, opinions

TABLES = ("together", "walk", "next", "regression", "lasting")


def learn_behaviour(events: Events, products: int, rows: np.ndarray | None = None) -> Arrays:
    """With `rows`, the result's row i is what was learned of the events' product `rows[i]`."""
    held = opinions(numbered(events))
    now, unit = float(events.days.max()) if len(events) else np.nan, pace(events.days)
    tables, taste, ahead = learn_links(held, products, now, unit)
    arrays = learn_demand(events, held, products, now, unit)
    arrays |= {"taste": taste, "ahead": ahead}
    if rows is not None:
        arrays = {name: own[rows] for name, own in arrays.items()}
        tables = {name: own[rows][:, rows].sorted_indices() for name, own in tables.items()}
    arrays |= {"now": np.array(now), "pace": np.array(unit)}
    for name, table in tables.items():
        arrays[f"{name}_values"] = table.data
        arrays[f"{name}_columns"] = table.indices.astype(np.int32, copy=False)
        arrays[f"{name}_starts"] = table.indptr.astype(np.int32)
    return arrays


class Behaviour:
    """The stored arrays, stretched over the products that were added since."""

    def __init__(self, arrays: Arrays | None, products: int) -> None:
        if not arrays:
            none = np.zeros(0)
            arrays = learn_behaviour(Events(none, none, none, none), 0)
        added = products - len(arrays["popularity"])
        if added < 0:
            raise ValueError("The behaviour was learned on more products than the catalogue has.")

        def padded(name: str) -> np.ndarray:
            rows = arrays[name]
            return np.pad(rows, [(0, added)] + [(0, 0)] * (rows.ndim - 1)) if added else rows

        def table(name: str) -> scipy.sparse.csr_array:
            starts = np.pad(arrays[f"{name}_starts"], (0, added), mode="edge")
            parts = (arrays[f"{name}_values"], arrays[f"{name}_columns"], starts)
            return scipy.sparse.csr_array(parts, (products, products))

        self.now, self.pace = float(arrays["now"]), float(arrays["pace"])
        self.popularity, self.fans = padded("popularity"), padded("fans")
        self.counts, self.traits = padded("counts"), padded("traits")
        self.seasons, self.taste, self.ahead = padded("seasons"), padded("taste"), padded("ahead")
        self.tables = {name: table(name) for name in TABLES}
        # Logarithmic, or one best-seller would flatten all the rest.
        self.fame = np.log1p(self.popularity) / (np.log1p(self.popularity.max(initial=0)) or 1)

    @cached_property
    def walk_roots(self) -> scipy.sparse.csr_array:
        return self.tables["walk"].sqrt()
