"""One branch of the Siamese network, and its training. In NumPy, so that it needs no extra."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recommender.engine.complements.mining import rivals
from recommender.engine.neighbours import unit

Weights = dict[str, np.ndarray]
HIDDEN, WIDTH = 512, 128
PIECES, COMPARED = 1_100, 64  # Of sets, and of people's comparisons, in one step.
EPOCHS, STEPS = 20, (80, 1_200)
RATE, DECAY, DROPOUT = 0.003, 0.1, 0.2
SOFTMAX, TRIPLET, CATEGORY = 1.0, 1.0, 0.1  # The weight of each loss.
SHARPNESS = 10
PHOTO_ONLY = 0.1  # The share of products that are shown without tags and words in a step.
COMPARISON = 4  # A person's answer counts as this many pairs from outfits.
MARGINS = 0.1, 0.5  # On squared distance, at the first step and the last.


class Inputs(NamedTuple):
    """A row for each product. Category 0 is unknown."""

    photos: np.ndarray
    terms: sparse.csr_array
    category: np.ndarray


class Lessons(NamedTuple):
    sets: sparse.csr_array  # A row of ones for each set of pieces that go together.
    trust: np.ndarray  # For each set.
    triplets: np.ndarray  # Anchor, better, worse: what people answered.

    @property
    def share(self) -> float:
        """Of the sets, in one step."""
        return min(PIECES / max(self.sets.nnz, 1), 1)

    def offsets(self) -> np.ndarray:
        """Popularity, less the chance of being in a batch, which already counts against it."""
        drawn = -np.expm1(-self.share * np.maximum(self.sets.sum(axis=0), 1))
        return np.log(np.maximum(self.trust @ self.sets, 0.1) / drawn).astype(np.float32)


def start(inputs: Inputs, random: np.random.Generator) -> Weights:
    def noise(rows: int, columns: int, spread: float) -> np.ndarray:
        return spread * random.standard_normal((rows, columns), np.float32)

    return {
        "photos": noise(inputs.photos.shape[1], HIDDEN, 0.05),
        "terms": noise(inputs.terms.shape[1], HIDDEN, 0.1),
        "shift": noise(1, HIDDEN, 0),
        "out": noise(HIDDEN, WIDTH, HIDDEN**-0.5),
        "classes": noise(HIDDEN, inputs.category.max() + 1, 0),
    }


def _hidden(weights: Weights, photos: np.ndarray, terms: sparse.csr_array) -> np.ndarray:
    return np.maximum(photos @ weights["photos"] + terms @ weights["terms"] + weights["shift"], 0)


def embed(weights: Weights, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
    """Each product's unit vector and likeliest category."""
    hidden = _hidden(weights, inputs.photos, inputs.terms)
    return unit(hidden @ weights["out"]), (hidden @ weights["classes"]).argmax(axis=1)


class Batch(NamedTuple):
    """Its products are sorted by category, and the arrays count them from 0."""

    inputs: Inputs
    pairs: np.ndarray  # How far each two are known to go together.
    offsets: np.ndarray  # What popularity explains, and so the vectors need not.
    triplets: np.ndarray
    firmness: np.ndarray  # For each triplet.
    kept: np.ndarray  # Dropout, of the hidden layer.


def _draw(
    inputs: Inputs,
    lessons: Lessons,
    offsets: np.ndarray,
    random: np.random.Generator,
) -> Batch:
    def some(total: int, count: int) -> np.ndarray:
        return random.choice(total, min(count, total), replace=False)

    def mask(shape: tuple[int, ...], dropped: float) -> np.ndarray:
        return (random.random(shape, np.float32) >= dropped).astype(np.float32)

    chosen = some(len(lessons.trust), round(lessons.share * len(lessons.trust)))
    sets, said = lessons.sets[chosen], lessons.triplets[some(len(lessons.triplets), COMPARED)]
    rows = np.union1d(sets.indices, said)
    rows = rows[np.argsort(inputs.category[rows], kind="stable")]
    category, sets, place = inputs.category[rows], sets[:, rows], np.zeros(len(offsets), int)
    place[rows] = np.arange(len(rows))
    pairs = (sets.T @ (sets * lessons.trust[chosen, None])).toarray().astype(np.float32, "C")
    pairs *= category[:, None] != category
    anchors, partners = np.nonzero(pairs)
    mined = np.column_stack([anchors, partners, rivals(partners, category, 1, random)])
    firmness = np.append(TRIPLET * pairs[anchors, partners], np.full(len(said), COMPARISON))
    photos = inputs.photos[rows]
    photos *= mask(photos.shape, DROPOUT) / (1 - DROPOUT)
    bare = (random.random(len(rows)) < PHOTO_ONLY) & photos.any(axis=1)
    terms = sparse.csr_array(inputs.terms[rows] * ~bare[:, None])
    return Batch(
        Inputs(photos, terms, category),
        pairs,
        offsets[rows],
        np.vstack([mined, place[said]]),
        firmness,
        mask((len(rows), HIDDEN), DROPOUT) / (1 - DROPOUT),
    )


def gradients(weights: Weights, batch: Batch, margin: float) -> tuple[float, Weights]:
    """The loss and its slopes."""
    photos, terms, category = batch.inputs
    hidden = _hidden(weights, photos, terms) * batch.kept
    raw = hidden @ weights["out"]
    length = np.maximum(np.linalg.norm(raw, axis=1, keepdims=True), 1e-6)
    vectors = raw / length
    cosines, total = vectors @ vectors.T, max(float(batch.pairs.sum()), 1)

    # Softmax: each partner against the others of its category.
    _, starts, sizes = np.unique(category, return_index=True, return_counts=True)
    odds = np.exp(SHARPNESS * cosines + batch.offsets)
    sums, asked = (np.add.reduceat(cells, starts, axis=1) for cells in (odds, batch.pairs))
    loss = SOFTMAX * ((asked * np.log(sums)).sum() - (batch.pairs * np.log(odds)).sum())
    by_cosine = odds * np.repeat(asked / sums, sizes, axis=1) - batch.pairs
    by_cosine *= SOFTMAX * SHARPNESS

    # Triplets: between unit vectors, a squared distance is 2 - 2 cos.
    anchor, better, worse = batch.triplets.T
    short = margin + 2 * (cosines[anchor, worse] - cosines[anchor, better])
    pull = batch.firmness * (short > 0)
    loss += pull @ short
    np.add.at(by_cosine, (anchor, worse), 2 * pull)
    np.add.at(by_cosine, (anchor, better), -2 * pull)

    # Cross-entropy of the category.
    logits = hidden @ weights["classes"]
    by_class = np.exp(logits - logits.max(axis=1, keepdims=True))
    by_class /= by_class.sum(axis=1, keepdims=True)
    right, share = (np.arange(len(category)), category), CATEGORY / len(category)
    loss = loss / total - share * np.log(by_class[right] + 1e-30)[category > 0].sum()
    by_class[right] -= 1
    by_class *= share * (category > 0)[:, None]

    by_vector = (by_cosine @ vectors + by_cosine.T @ vectors) / total
    by_raw = (by_vector - vectors * (by_vector * vectors).sum(axis=1, keepdims=True)) / length
    by_hidden = by_raw @ weights["out"].T + by_class @ weights["classes"].T
    by_hidden *= batch.kept * (hidden > 0)
    return float(loss), {
        "photos": photos.T @ by_hidden,
        "terms": terms.T @ by_hidden,
        "shift": by_hidden.sum(axis=0, keepdims=True),
        "out": hidden.T @ by_raw,
        "classes": hidden.T @ by_class,
    }


def train(inputs: Inputs, lessons: Lessons, progress: Callable[[float], None]) -> Weights:
    """AdamW, at a rate that falls to nothing while the triplets' margin grows."""
    random = np.random.default_rng(0)
    weights, offsets = start(inputs, random), lessons.offsets()
    means, squares = ({name: np.zeros_like(own) for name, own in weights.items()} for _ in range(2))
    steps = int(np.clip(EPOCHS / lessons.share, *STEPS))
    for step in range(steps if lessons.sets.nnz or len(lessons.triplets) else 0):
        batch, done = _draw(inputs, lessons, offsets, random), step / steps
        _, slopes = gradients(weights, batch, float(np.interp(done, (0, 1), MARGINS)))
        rate = RATE * (1 - done) * min((step + 1) / 10, 1)
        for name, slope in slopes.items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope**2 - squares[name])
            change = means[name] / (np.sqrt(squares[name]) + 1e-8) + DECAY * weights[name]
            weights[name] -= rate * change
        if step % 20 == 0:
            progress(done)
    return weights
