"""How alike two products are: mostly by tags where both have them, otherwise by their words."""

import numpy as np

from recommender.engine.ranking.inputs import Catalogue

TEXT_SHARE = 0.25
TEXT_ALONE = 0.6  # Words are weaker evidence, so a match in tags comes first.


def cosines(vectors: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Members × left × right, from each member's two lists of rows. Left rows of -1 give 0."""
    hers = vectors[left]
    hers[left < 0] = 0
    return hers @ vectors[right].transpose(0, 2, 1)


def to_all(catalogue: Catalogue, rows: np.ndarray) -> np.ndarray:
    """Rows × products."""
    style, text = (vectors[rows] @ vectors.T for vectors in (catalogue.style, catalogue.text))
    tagged = catalogue.tagged[rows, None] & catalogue.tagged
    return np.where(tagged, style + TEXT_SHARE * (text - style), TEXT_ALONE * text)


def within(catalogue: Catalogue, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Members × left × right, and 1 for two products that nothing known tells apart."""
    style, text = (cosines(vectors, left, right) for vectors in (catalogue.style, catalogue.text))
    tagged = catalogue.tagged[left][:, :, None] & catalogue.tagged[right][:, None]
    return np.where(tagged, np.maximum(style, (style + text) / 2), text)
