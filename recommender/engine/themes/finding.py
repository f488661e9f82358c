"""Finds the centres of themes in a sample of sentences, with HDBSCAN."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import PCA

from recommender.engine.themes.joining import NEAR, unit
from recommender.engine.themes.sides import VERDICTS

SAMPLE = 12_000
FEWEST = 5  # Sentences in a theme.
SMALLEST_SHARE = 0.003
COPIES = 2  # Of one wording, as HDBSCAN sees them: each would else be a dense cluster of its own.
NEIGHBOURS, ROUNDS, DIMENSIONS = 15, 2, 24
SAME = 0.85  # Centres nearer than this are one theme.
ECHO = 0.75  # Sentences nearer than this say the same thing.


def centres(vectors: np.ndarray, sides: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Each side is clustered apart, and a verdict is one theme as it stands."""
    fewest = max(FEWEST, int(SMALLEST_SHARE * len(vectors)))
    for side in np.unique(sides).tolist():
        own = vectors[sides == side]
        if len(own) < FEWEST:
            continue
        groups = [own] if side in VERDICTS else _merged(_dense(own, fewest))
        found = [unit(group.mean(axis=0)) for group in groups]
        if side not in VERDICTS:
            found += _echoes(own, found, fewest)
        yield from ((side, centre) for centre in found)


def _dense(vectors: np.ndarray, fewest: int) -> list[np.ndarray]:
    distinct, counts = np.unique(vectors, axis=0, return_counts=True)
    rows = np.repeat(distinct, counts.clip(max=COPIES), axis=0)
    if len(rows) <= 2 * fewest:
        return []
    drawn = _drawn_together(rows, min(NEIGHBOURS, fewest))
    reduced = unit(PCA(min(DIMENSIONS, *rows.shape), random_state=0).fit_transform(drawn))
    labels = HDBSCAN(fewest, FEWEST, copy=True, algorithm="kd_tree").fit_predict(reduced)
    groups = [rows[labels == label] for label in range(labels.max() + 1)]
    return [group for group in groups if _is_tight(group)]


def _is_tight(group: np.ndarray) -> bool:
    """A few unrelated sentences are near their own mean too, so each is held against the rest."""
    return bool(np.median((group * unit(group.sum(axis=0) - group)).sum(axis=1)) >= NEAR)


def _drawn_together(rows: np.ndarray, neighbours: int) -> np.ndarray:
    """Moves each to the mean of its neighbours. Raw sentences shade into each other with no gap."""
    blocks = np.array_split(rows, len(rows) // 1_000 + 1)
    near = np.vstack(
        [np.argpartition(-b @ rows.T, neighbours)[:, :neighbours].copy() for b in blocks]
    )
    for _ in range(ROUNDS):
        rows = unit(np.asarray(sum(rows[column] for column in near.T)))
    return rows


def _merged(groups: list[np.ndarray]) -> list[np.ndarray]:
    while len(groups) > 1:
        means = unit(np.array([group.mean(axis=0) for group in groups]))
        cosines = np.triu(means @ means.T, 1)
        if cosines.max() < SAME:
            break
        first, second = divmod(int(cosines.argmax()), len(groups))
        groups[first] = np.vstack([groups[first], groups.pop(second)])
    return groups


def _echoes(vectors: np.ndarray, found: list[np.ndarray], fewest: int) -> list[np.ndarray]:
    """Stock phrases, and a lone theme, in which HDBSCAN has no contrast of density to go by."""
    rest = vectors[(vectors @ np.array(found).T).max(axis=1) < NEAR] if found else vectors
    rest, more = rest[: SAMPLE // 3], []
    alike = rest @ rest.T >= ECHO
    while len(rest) and (counts := alike.sum(axis=1)).max() >= fewest:
        more.append(unit(rest[alike[counts.argmax()]].mean(axis=0)))
        left = rest @ more[-1] < NEAR
        rest, alike = rest[left], alike[left][:, left]
    return more
