"""What the network is shown of each product, and the closeness that needs no learning."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from recommender.engine.complements.network import Inputs, Weights
from recommender.engine.neighbours import unit

# For the photo model's vectors, the colours and the frame: components kept, and how far whitened.
PHOTO_PARTS = ((256, 0.25), (48, 0.25), (7, 0.5))
TERMS, TERM_USES = 2_000, 3
CLOSENESS_WIDTH = 64


class Pieces(NamedTuple):
    """A row for each product, of zeros where something is unknown."""

    photos: tuple[np.ndarray, np.ndarray, np.ndarray]  # Vectors, colours, frames.
    terms: tuple[np.ndarray, np.ndarray]  # A product, and the lasting code of a tag or a word.
    category: np.ndarray
    style: np.ndarray
    text: np.ndarray


def _axes(rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The directions that hold the most, and the mean square along each."""
    squares, axes = linalg.eigh(rows.T @ rows / max(len(rows), 1))
    return axes[:, ::-1][:, :count], squares[::-1][:count].clip(0)


def fit(pieces: Pieces, taught: np.ndarray) -> Weights:
    """How photos are scaled, and the terms that enough of the `taught` products have."""
    pictured, centres, scalings = pieces.photos[0].any(axis=1), [], []
    for part, (count, whitening) in zip(pieces.photos, PHOTO_PARTS, strict=True):
        centres.append(part.sum(axis=0) / max(int(pictured.sum()), 1))
        axes, squares = _axes(part[pictured] - centres[-1], count if pictured.any() else 0)
        scale = (squares + 1e-3 * squares.max(initial=0) + 1e-8) ** -whitening
        spread = np.sqrt(squares @ scale**2 / max(len(scale), 1))
        scalings.append(axes * scale / max(spread, 0.01))
    codes, uses = np.unique(pieces.terms[1][taught[pieces.terms[0]]], return_counts=True)
    common = np.argsort(-uses, kind="stable")[:TERMS]
    return {
        "centre": np.concatenate(centres),
        "scaling": linalg.block_diag(*scalings).astype(np.float32),
        "vocabulary": np.sort(codes[common[uses[common] >= TERM_USES]]),
    }


def inputs(pieces: Pieces, fitted: Weights) -> Inputs:
    (rows, codes), vocabulary = pieces.terms, fitted["vocabulary"]
    photos = (np.hstack(pieces.photos) - fitted["centre"]) @ fitted["scaling"]
    known = np.isin(codes, vocabulary)
    cells = rows[known], np.searchsorted(vocabulary, codes[known])
    ones = np.ones(known.sum(), np.float32)
    terms = sparse.csr_array((ones, cells), (len(photos), len(vocabulary)))
    return Inputs(photos * pieces.photos[0].any(axis=1, keepdims=True), terms, pieces.category)


def closeness(pieces: Pieces) -> np.ndarray:
    """Unit vectors that are near where tags, colours and words are alike, category apart."""
    parts, groups = [], np.unique(pieces.category, return_inverse=True)[1]
    for part, weight in ((pieces.style, 1), (pieces.photos[1], 1), (pieces.text, 0.6)):
        if (known := np.asarray(part.any(axis=1))).any():
            members = sparse.csr_array((known.astype(np.float32), (groups, np.arange(len(groups)))))
            # What a whole category has says nothing. A small one's mean is mostly the shop's.
            usual = members @ part + 10 * part[known].mean(axis=0)
            usual /= members.sum(axis=1)[:, None] + 10
            parts.append(weight * (part - usual[groups]) * known[:, None])
    joined = np.hstack(parts or [pieces.style])
    return unit(joined @ _axes(joined, CLOSENESS_WIDTH)[0])
