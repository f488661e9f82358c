"""The text space: titles, brands, compositions and descriptions → unit vectors."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from recommender.engine import words

FIELD_WEIGHTS = (1.0, 0.5, 0.4, 1.0)  # Title, brand, composition, description.
COLOUR_WEIGHT = 0.5
BIGRAM_WEIGHT = 0.4
LONE_WEIGHT = 0.3  # A term that one product has can match nothing, yet has the highest IDF.
NOUN_WEIGHT = 0.25
KIND_WEIGHT = 0.6

OWN_COLUMNS = 24
SHARED_COLUMNS = 96
KIND_COLUMNS = 8
KIND_NOUNS = 400
KIND_CONTEXT = 2_000
TERMS_AT_ONCE = 50_000

Texts = Sequence[str]


@dataclass(frozen=True)
class _Reading:
    """Columns are the vocabulary's words, then the bigrams."""

    fields: list[sparse.csr_array]  # Each field's TF-IDF at unit length.
    nouns: sparse.csr_array  # A one at the word that names each product.
    vocabulary: list[str]
    bigrams: np.ndarray  # Two word numbers each.

    def weights(self) -> sparse.csr_array:
        parts = [weight * field for weight, field in zip(FIELD_WEIGHTS, self.fields, strict=True)]
        return _unit(_unit(sum(parts[1:], parts[0])) + NOUN_WEIGHT * self.nouns)


def terms(
    titles: Texts, brands: Texts, compositions: Texts, descriptions: Texts
) -> tuple[sparse.csr_array, list[str]]:
    """Each product's unigram and bigram TF-IDF, and the term that each column stands for."""
    reading = _read(titles, brands, compositions, descriptions)
    known = reading.vocabulary
    return reading.weights(), known + [
        f"{known[a]} {known[b]}" for a, b in reading.bigrams.tolist()
    ]


def place(titles: Texts, brands: Texts, compositions: Texts, descriptions: Texts) -> np.ndarray:
    """A unit vector for each product, or zeros for one without a word."""
    reading = _read(titles, brands, compositions, descriptions)
    if not reading.vocabulary:
        return np.zeros((len(titles), 1), np.float32)
    vectors = np.hstack([_compress(reading), KIND_WEIGHT * _kinds(reading)])
    return normalize(vectors, copy=False).astype(np.float32, copy=False)


def _read(*columns: Texts) -> _Reading:
    fields, vocabulary = words.read(*columns)
    products, size = len(columns[0]), len(vocabulary)
    colours = np.array([word in words.COLOURS for word in vocabulary], bool)
    pairs = [np.flatnonzero(np.diff(field.phrases) == 0) for field in fields]
    keys = [f.words[at] * size + f.words[at + 1] for f, at in zip(fields, pairs, strict=True)]
    distinct, numbers = np.unique(np.concatenate(keys), return_inverse=True)
    bigrams = np.column_stack(np.divmod(distinct, max(size, 1)))
    shape = (products, size + len(bigrams))
    by_field = np.split(size + numbers, np.cumsum([len(at) for at in pairs])[:-1])
    counts = [
        _count(np.append(field.rows, field.rows[at]), np.append(field.words, found), shape)
        for field, at, found in zip(fields, pairs, by_field, strict=True)
    ]
    holders = np.bincount(sum(counts[1:], counts[0]).indices, minlength=shape[1])
    scale = np.log((1 + products) / (1 + holders)) + 1
    scale[size:] *= BIGRAM_WEIGHT
    scale[np.append(colours, colours[bigrams].any(axis=1))] *= COLOUR_WEIGHT
    scale[holders == 1] *= LONE_WEIGHT
    for field in counts:
        field.data *= scale[field.indices]
    named = words.nouns(fields[0], colours)
    nouns = _count(fields[0].rows[named], fields[0].words[named], shape)
    return _Reading([_unit(field) for field in counts], nouns, vocabulary, bigrams)


def _compress(reading: _Reading) -> np.ndarray:
    """The heaviest terms keep a column each, and the rest share columns by random signs.

    LSA would drop the rare words, which are what makes a neighbour really similar.
    """
    weights = reading.weights().tocsc()
    if weights.shape[1] <= OWN_COLUMNS + SHARED_COLUMNS:
        return weights.toarray()
    order = np.argsort(-weights.power(2).sum(axis=0), kind="stable")
    own, rest = order[:OWN_COLUMNS], np.sort(order[OWN_COLUMNS:])
    # Signs follow from a term's spelling, so that other products' words do not disturb them.
    seeds = np.array([zlib.crc32(word.encode()) for word in reading.vocabulary], np.uint64)
    first, second = seeds[reading.bigrams.T]
    seeds = np.append(seeds, first << np.uint64(32) | second)
    shared = np.zeros((weights.shape[0], SHARED_COLUMNS), np.float32)
    for start in range(0, len(rest), TERMS_AT_ONCE):
        batch = rest[start : start + TERMS_AT_ONCE]
        shared += weights[:, batch] @ _signs(seeds[batch])
    lengths = np.sqrt(weights[:, rest].power(2).sum(axis=1))
    return np.hstack([weights[:, own].toarray(), normalize(shared, copy=False) * lengths[:, None]])


def _signs(seeds: np.ndarray) -> np.ndarray:
    """A row of ±½ for each seed, from the bits of the SplitMix64 generator."""
    steps = np.arange(1, SHARED_COLUMNS // 64 + 2, dtype=np.uint64)
    bits = seeds[:, None] + steps * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return np.unpackbits(bits.view(np.uint8), axis=1, count=SHARED_COLUMNS) - np.float32(0.5)


def _kinds(reading: _Reading) -> np.ndarray:
    """A vector for each product's noun. Boots and loafers are close, as both are called suede."""
    title, _, composition, description = reading.fields
    context = title - title.multiply(reading.nouns) + composition + description
    context = context[:, : len(reading.vocabulary)]
    context = context[:, np.argsort(-context.sum(axis=0), kind="stable")[:KIND_CONTEXT]]
    members = reading.nouns[:, np.unique(reading.nouns.indices)]
    company = _unit(sparse.csr_array(members.T @ context).sqrt())
    described = np.diff(company.indptr) > 0
    sizes = members.sum(axis=0) * described
    common = np.argsort(-sizes, kind="stable")[: min(KIND_NOUNS, described.sum())]
    if len(common) < 2:
        return np.zeros((title.shape[0], 0), np.float32)
    profiles, say = company[common].toarray(), sizes[common] ** 0.25
    mean = np.average(profiles, axis=0, weights=say)
    axes = np.linalg.svd((profiles - mean) * np.sqrt(say)[:, None], full_matrices=False)[2]
    axes = axes[:KIND_COLUMNS].T
    kinds = (company @ axes - mean @ axes) * described[:, None]
    # The floor keeps nouns that nothing tells apart from being given a direction by rounding.
    return members @ (kinds / np.maximum(np.linalg.norm(kinds, axis=1, keepdims=True), 0.05))


def _count(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _unit(matrix: sparse.csr_array) -> sparse.csr_array:
    return normalize(matrix, copy=False) if matrix.nnz else matrix
