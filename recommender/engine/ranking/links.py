"""Which products lead to which, learned from the members that they share."""

from __future__ import annotations

import numpy as np
import scipy

from recommender.engine.ranking.opinions import Opinions

KEPT = 250  # Links from each product.
LONGEST = 300  # A member's latest opinions; the work grows with the square of this.
SOLVED = 3_000  # Products in the regression, whose work grows with the cube.
FACTORS = 64
STRIP = 500
FOLLOWING = 10


def learn_links(
    held: Opinions, products: int, now: float, unit: float
) -> tuple[dict[str, scipy.sparse.csr_array], np.ndarray, np.ndarray]:
    """Product × product tables, and two sets of factors whose product is a low-rank one."""
    liked = held.where(held.weights > 0)
    liked = liked.where(liked.newer() < LONGEST)
    shape = (liked.members.max(initial=0) + 1, products)

    def matrix(weights: np.ndarray) -> scipy.sparse.csr_array:
        return scipy.sparse.csr_array(
            (weights.astype(np.float32), (liked.members, liked.products)), shape
        )

    breadth = np.bincount(liked.members, liked.weights)[liked.members]
    reach = np.bincount(liked.products, liked.weights, products)[liked.products]
    fresh = 0.5 ** ((now - liked.last) / (2 * unit))
    # Shrunk, or two rare products that met once would look like a perfect pair.
    cosine = matrix(liked.weights / np.sqrt(reach + 5))
    back, onward = matrix(liked.weights / reach), matrix(liked.weights * fresh / breadth)
    tables = {
        "together": _product(cosine, cosine),
        "walk": _product(back, onward),
        "next": _following(liked, products, fresh),
        "regression": _regression(matrix(liked.weights * np.sqrt(fresh)), 8),
        "lasting": _regression(matrix(liked.weights / np.sqrt(1 + breadth / 30)), 2),
    }
    spread = matrix(liked.weights / np.sqrt(breadth) / (reach + 5) ** 0.25)
    return tables, *_factors(spread, matrix(liked.weights * fresh**2 / np.sqrt(breadth)))


def _product(left: scipy.sparse.csr_array, right: scipy.sparse.csr_array) -> scipy.sparse.csr_array:
    """The strongest links of left's transpose times right, never holding all of them."""
    rows = left.T.tocsr()
    starts = range(0, max(rows.shape[0], 1), STRIP)
    strips = [_strongest(rows[start : start + STRIP] @ right, start) for start in starts]
    return scipy.sparse.vstack(strips, format="csr")


def _strongest(table: scipy.sparse.csr_array, first: int = 0) -> scipy.sparse.csr_array:
    """Each row's largest links to other products. `first` is the top row's product."""
    sizes = np.diff(table.indptr)
    table.data[table.indices == np.repeat(np.arange(len(sizes)) + first, sizes)] = 0
    for row in np.flatnonzero(sizes > KEPT):
        values = table.data[table.indptr[row] : table.indptr[row + 1]]
        values[np.argpartition(values, -KEPT)[:-KEPT]] = 0
    table.eliminate_zeros()
    return table.sorted_indices()


def _following(liked: Opinions, products: int, fresh: np.ndarray) -> scipy.sparse.csr_array:
    """What members took just before and after each product."""
    table = scipy.sparse.csr_array((products, products), dtype=np.float32)
    newer = liked.newer()
    for gap in range(1, FOLLOWING + 1):
        at = np.flatnonzero(newer >= gap)
        weights = liked.weights[at] * liked.weights[at + gap] * fresh[at + gap] ** 0.5 / gap**0.5
        pairs = (liked.products[at], liked.products[at + gap])
        table += scipy.sparse.csr_array((weights.astype(np.float32), pairs), table.shape)
    table = (table + table.T / 2).tocsr()
    scale = (1 / (table.sum(axis=1)[:, None] + 5)).astype(np.float32)
    return _strongest(table.multiply(scale).tocsr())


def _regression(taken: scipy.sparse.csr_array, ridge: float) -> scipy.sparse.csr_array:
    """EASE: each busy product regressed on the others, which discounts what they share."""
    products = taken.shape[1]
    totals = taken.sum(axis=0)
    busiest = np.argsort(-totals, kind="stable")[:SOLVED]
    busy = np.sort(busiest[totals[busiest] > 0])
    if len(busy) < 2:
        return scipy.sparse.csr_array((products, products), dtype=np.float32)
    gram = (taken[:, busy].T @ taken[:, busy]).toarray()
    gram[np.diag_indices_from(gram)] += 20 + ridge * gram.diagonal().mean()
    weights = scipy.linalg.inv(gram, overwrite_a=True, check_finite=False)
    weights /= -weights.diagonal()
    table = _strongest(scipy.sparse.csr_array(weights.clip(0))).tocoo()
    return scipy.sparse.csr_array(
        (table.data, (busy[table.row], busy[table.col])), (products, products)
    )


def _factors(
    spread: scipy.sparse.csr_array, lately: scipy.sparse.csr_array
) -> tuple[np.ndarray, np.ndarray]:
    """The main directions of taste, and what members along each have been taking lately."""
    products = spread.shape[1]
    if not spread.nnz:
        return np.zeros((products, 1), np.float32), np.zeros((products, 1), np.float32)
    # Started from the members' side, so that products without events change nothing.
    start = np.random.default_rng(0).standard_normal((spread.shape[0], 2 * FACTORS), np.float32)
    basis = scipy.linalg.qr(spread.T @ start, mode="economic")[0]
    for _ in range(3):
        basis = scipy.linalg.qr(spread.T @ (spread @ basis), mode="economic")[0]
    members = spread @ basis
    variances, axes = scipy.linalg.eigh(members.T @ members)
    variances, axes = variances[::-1][:FACTORS].clip(0), axes[:, ::-1][:, :FACTORS]
    ahead = lately.T @ (members @ axes) / (variances + variances.mean())
    return (basis @ axes).astype(np.float32), ahead.astype(np.float32)
