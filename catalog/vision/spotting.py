"""From the detector's many overlapping boxes to one for each piece. Edges are shares of a photo."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

JEWELRY = (
    "a pair of earrings, an earring, a necklace, a bracelet, a ring, a brooch, a hair clip, "
    "a watch, jewelry"
).split(", ")
THINGS = JEWELRY + (
    "sunglasses, a handbag, a wallet, a belt, a scarf, a hat, a shoe, a dress, a shirt, a sweater, "
    "a jacket, a coat, trousers, shorts, a skirt, a swimsuit, a cushion"
).split(", ")
FAINTEST, SURE = 0.015, 0.1  # Of the detector's scores.
SHORTLIST, SAME_BOX, INSIDE = 36, 0.7, 0.4
SMALLEST = 0.01  # A box's shorter side.
MARGIN = 0.05
DETECTOR_WEIGHT, WORTH = 0.1, 0.2
TWINS, FIT, FILL = 0.75, 0.5, 0.4


def _areas(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., 2:] - boxes[..., :2]).clip(0).prod(axis=-1)


def _shared(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    starts = np.maximum(some[:, None, :2], others[:, :2])
    return _areas(np.concatenate([starts, np.minimum(some[:, None, 2:], others[:, 2:])], axis=-1))


def overlaps(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Intersection over union, for each pair."""
    shared = _shared(some, others)
    return shared / (_areas(some)[:, None] + _areas(others) - shared).clip(1e-9)


def _best_apart(worth: np.ndarray, clash: np.ndarray, bar: float) -> list[int]:
    kept: list[int] = []
    for at in np.argsort(-worth, kind="stable").tolist():
        if worth[at] >= bar and not clash[at, kept].any():
            kept.append(at)
    return kept


def shortlist(boxes: np.ndarray, scores: np.ndarray) -> list[int]:
    """The distinct boxes that may hold a piece. On jewelry, even a right one scores low."""
    large = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) > SMALLEST
    clash = overlaps(boxes, boxes) > SAME_BOX
    return _best_apart(scores.max(axis=1) * large, clash, FAINTEST)[:SHORTLIST]


def _pairs(boxes: np.ndarray, vectors: np.ndarray) -> Iterator[tuple[int, list[int]]]:
    """A box, and the two lookalikes of one size, side by side, that fill it."""
    areas = _areas(boxes)
    twins = (vectors @ vectors.T > TWINS) & (overlaps(boxes, boxes) < 0.15)
    twins &= np.abs(np.log(areas[:, None] / areas)) < 0.5
    for two in np.argwhere(np.triu(twins)).tolist():
        both = np.append(boxes[two, :2].min(axis=0), boxes[two, 2:].max(axis=0))
        fit = overlaps(both[None], boxes)[0]
        if fit.max() > FIT and areas[two].sum() > FILL * _areas(both):
            yield int(fit.argmax()), two


def choose(
    boxes: np.ndarray, scores: np.ndarray, vectors: np.ndarray, likeness: np.ndarray
) -> list[int]:
    """Of boxes that lie one within another, the one that looks most like a product of the shop's.

    That tells a piece from its pendant, and from the card that it lies on. A pair comes before
    its halves, and jewelry may lie within clothes, since that is how it is worn.
    """
    jewelry, areas = scores.argmax(axis=1) < len(JEWELRY), _areas(boxes)
    worn = jewelry[:, None] & ~jewelry & (4 * areas[:, None] < areas)
    inside = _shared(boxes, boxes) > INSIDE * np.minimum(areas[:, None], areas)
    seen = scores.max(axis=1)
    alone = likeness + DETECTOR_WEIGHT * np.log(seen)
    # What the detector is sure of is a piece, even if the shop has nothing like it.
    alone = np.maximum(alone, (seen > SURE) * (WORTH + seen / 100))
    worth = alone.copy()
    for pair, halves in _pairs(boxes, vectors):
        worth[pair] = max(worth[pair], alone[halves].max() + 1e-3)
    return _best_apart(worth, inside & ~worn & ~worn.T, WORTH)


def crop(photo: Image.Image, box: Sequence[float]) -> Image.Image:
    """With a little background all round, from which the piece is told."""
    start, end = np.reshape(box, (2, 2)) * photo.size
    margin = MARGIN * (end - start).max() + 2
    edges = *np.maximum(start - margin, 0), *np.minimum(end + margin, photo.size)
    return photo.crop(tuple(map(int, edges)))  # type: ignore[arg-type]
