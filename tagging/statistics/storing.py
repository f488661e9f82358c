"""Rows of counts as JSON objects keyed by id."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .votes import Floats, Ints


def keyed(ids: Ints, counts: Floats) -> dict[str, Any]:
    """Drops the last row of `counts`, the empty one for unseen ids."""
    return dict(zip(map(str, ids.tolist()), counts[:-1].round(2).tolist(), strict=True))


def unkeyed(rows: Mapping[str, Any], *shape: int) -> tuple[Ints, Floats]:
    # A database may hand the keys back in any order.
    ids = sorted(map(int, rows))
    counts = [*(rows[str(key)] for key in ids), np.zeros(shape)]
    return np.array(ids, dtype=np.int64), np.array(counts, dtype=np.float64)
