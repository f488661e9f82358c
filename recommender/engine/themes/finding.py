"""Finds the centres of themes in a sample of sentences, with HDBSCAN."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import PCA

from recommender.engine.neighbours import unit
from recommender.engine.themes.joining import NEAR
from recommender.engine.themes.sides import VERDICTS

SAMPLE = 12_000
FEWEST = 5  # Sentences in a theme.
SMALLEST_SHARE = 0.003
COPIES = 2  # Of one wording, as HDBSCAN sees them: each would else be a dense cluster of its own.
NEIGHBOURS, ROUNDS, DIMENSIONS = 15, 2, 24
SAME = 0.85  # Centres nearer than this are one theme.
# So are two whose sentences are this near on average. In a request one word, “gold” or “silver”,
# makes all the difference.
PARAPHRASE = {"feedback": 0.6, "request": 0.8}
ECHO = 0.75  # Sentences nearer than this say the same thing.


def centres(vectors: np.ndarray, sides: np.ndarray, kind: str) -> Iterator[tuple[str, np.ndarray]]:
    """Each side is clustered apart, and a verdict is one theme as it stands."""
    fewest = max(FEWEST, int(SMALLEST_SHARE * len(vectors)))
    for side in np.unique(sides).tolist():
        own = vectors[sides == side]
        if len(own) < FEWEST:
            continue
        groups = [own]
        if side not in VERDICTS:
            dense = _dense(own, fewest)
            groups = _merged(dense + _echoes(own, dense, fewest), PARAPHRASE[kind])
        yield from zip(repeat(side), unit(_means(groups)))


def _means(groups: list[np.ndarray]) -> np.ndarray:
    return np.array([group.mean(axis=0) for group in groups])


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


def _merged(groups: list[np.ndarray], paraphrase: float) -> list[np.ndarray]:
    while len(groups) > 1:
        means = _means(groups)  # The product of two is the mean cosine between their sentences.
        kinship = np.triu(
            np.maximum(unit(means) @ unit(means).T / SAME, means @ means.T / paraphrase), 1
        )
        if kinship.max() < 1:
            break
        first, second = divmod(int(kinship.argmax()), len(groups))
        groups[first] = np.vstack([groups[first], groups.pop(second)])
    return groups


def _echoes(vectors: np.ndarray, found: list[np.ndarray], fewest: int) -> list[np.ndarray]:
    """Stock phrases, and a lone theme, in which HDBSCAN has no contrast of density to go by."""
    rest = vectors[(vectors @ unit(_means(found)).T).max(axis=1) < NEAR] if found else vectors
    rest, more = rest[: SAMPLE // 3], []
    alike = rest @ rest.T >= ECHO
    while len(rest) and (counts := alike.sum(axis=1)).max() >= fewest:
        more.append(rest[alike[counts.argmax()]])
        left = rest @ unit(more[-1].mean(axis=0)) < NEAR
        rest, alike = rest[left], alike[left][:, left]
    return more
