"""Exact nearest neighbours, a strip of the similarity matrix at a time."""

import numpy as np

STRIP_CELLS = 8_000_000
# Similarities are compared at this precision, so that equal products tie in every batch size.
PRECISION = 10_000


def unit(rows: np.ndarray) -> np.ndarray:
    """Each row at length 1, so that dot products are cosines. Zeros stay zeros."""
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-6)


def nearest(queries: np.ndarray, pool: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the pool's best rows and their dot products. Ties go to the earlier row."""
    count = min(count, len(pool))
    rows = np.empty((len(queries), count), np.int64)
    similarities = np.empty((len(queries), count), np.float32)
    step = max(STRIP_CELLS // max(len(pool), 1), 1)
    for start in range(0, len(queries) if count else 0, step):
        strip = slice(start, start + step)
        rows[strip], similarities[strip] = best(pool @ queries[strip].T, count)
    return rows, similarities


def best(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` best rows of each column, and their rounded scores, with a row for each column.

    They lie in the `count` blocks of rows with the highest maxima, so only those are sorted.
    """
    size, width = scores.shape
    block = max(int((size / count) ** 0.5), 1)
    whole = size // block * block
    peaks = scores[:whole].reshape(-1, block, width).max(axis=1).T
    blocks = np.sort(_first(peaks, count), axis=1)
    rows = (blocks[:, :, None] * block + np.arange(block)).reshape(width, -1)
    rows = np.hstack([rows, np.broadcast_to(np.arange(whole, size), (width, size - whole))])
    found = scores[rows, np.arange(width)[:, None]]
    order = _first(found, count)
    chosen = np.take_along_axis(found, order, axis=1)
    return np.take_along_axis(rows, order, axis=1), np.rint(chosen * PRECISION) / PRECISION


def _first(scores: np.ndarray, count: int) -> np.ndarray:
    """A stable descending argsort's first columns, by sorting score and place as one integer."""
    width = scores.shape[1]
    keys = np.rint(scores * -PRECISION).astype(np.int64, order="C") * width + np.arange(width)
    if count < width:
        keys = np.partition(keys, count, axis=1)[:, :count]
    return np.sort(keys, axis=1) % width
