"""The job: learns what goes together when the lessons have changed, and places every product."""

import hashlib
from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
from django.utils.text import capfirst
from scipy import sparse

from catalog.browsing.listing import padded
from catalog.models import Product
from catalog.taxonomy import index
from catalog.vision import encoded, encoding
from recommender.engine.complements import features, learning, looks, mining
from recommender.engine.complements.features import Pieces
from recommender.engine.complements.matching import Matcher
from recommender.engine.complements.network import Lessons, Weights
from recommender.looks import matches, sources
from recommender.looks.ready import LOOKS
from recommender.members import taste
from recommender.space import placing, snapshot, stages
from recommender.space.learning import DRIFT
from recommender.space.snapshot import Snapshot
from stylespace.core import stamps
from stylespace.core.jobs.registry import Progress
from stylespace.core.names import words
from stylespace.core.plurals import count_of

QUESTIONS = 200  # From each source.
WORD, PRICE = 1 << 40, 1 << 41  # Keep these terms' codes apart from those of tags.
WEIGHT = "weight-"


def describe(space: Snapshot) -> Pieces:
    shop, photos, size = space.catalogue, encoded.current(), len(space.catalogue)
    tagged, columns = shop.tags.nonzero()
    priced = np.flatnonzero(shop.price > 0)
    said = [
        (pk, WORD + crc32(word.encode()))
        for pk, *fields in zip(range(size), *placing.texts()[:3], strict=False)
        for word in set(words(" ".join(fields)))
    ]
    worded, codes = np.array(said, np.int64).reshape(-1, 2).T
    bands = PRICE + np.rint(np.log2(shop.price[priced])).astype(np.int64)
    vectors, colours, frames = (
        padded(own, size) for own in (photos.vectors, photos.colours, photos.frames)
    )
    terms = np.hstack([tagged, worded, priced]), np.hstack([space.features[columns], codes, bands])
    return Pieces((vectors, colours, frames), terms, shop.category, shop.style, shop.text)


def _mixed(sets: Sequence[Sequence[int]], category: np.ndarray) -> sparse.csr_array:
    """Only a set with two categories teaches anything."""
    matrix = mining.as_sets(sets, len(category))
    return matrix[np.flatnonzero(mining.by_category(matrix, category).sum(axis=1) > 1)]


def _last_weights(inputs: dict[str, Any]) -> Weights:
    """Those in use, unless people have taught something new or the shop has drifted since."""
    stage = stages.current(LOOKS) or {}
    before = stages.figures(LOOKS).get("inputs")
    if not before or before["digest"] != inputs["digest"]:
        return {}
    if not np.allclose(inputs["counts"], before["counts"], rtol=DRIFT, atol=0):
        return {}
    return {name[len(WEIGHT) :]: own for name, own in stage.items() if name.startswith(WEIGHT)}


def _questions(
    mined: list[sparse.csr_array], close: np.ndarray, matcher: Matcher, seed: int
) -> np.ndarray:
    """Triplets for people to confirm, the closest calls first."""
    random, category = (
        np.random.default_rng(seed),
        matcher.category * matches.shelf_for(matcher),
    )
    wanted = [
        (anchor, random.choice(len(shares), p=shares / shares.sum()))
        for anchor in random.permutation(np.flatnonzero(category))[:QUESTIONS].tolist()
        if (shares := matcher.suited([anchor])).any()
    ]
    asked = np.array(wanted, np.int64).reshape(-1, 2)
    near = mining.neighbours(close, category, asked[np.isin(asked[:, 1], category)])
    found = np.vstack([mining.triplets(own, category, QUESTIONS, random) for own in (*mined, near)])
    anchor, proposed, other = matcher.vectors[found.T]
    return found[np.argsort(np.abs((anchor * (proposed - other)).sum(axis=1)), kind="stable")]


def _named_looks(space: Snapshot, matcher: Matcher, outfits: list) -> list[tuple[str, list[int]]]:
    """As large as the shop's usual outfit, and named after their tags or else their first piece."""
    taxonomy, named = index.current(), dict[str, list[int]]()
    kinds = {category.name.lower() for category in taxonomy.categories}
    size = int(np.clip(np.median([*map(len, outfits), 4]), 3, 6))
    for look in looks.ready_made(matcher, matches.shelf_for(matcher), size):
        theirs = [word for word in taste.stands_out(space, look, [], taxonomy) if word not in kinds]
        name = capfirst(", ".join(theirs[:2])) or ""
        if not name or name in named:
            lead = Product.objects.get(pk=look[0])
            name = f"With “{lead}”"
            name += f" ({lead.sku})" * (name in named)
        named[name] = look
    return list(named.items())


def build(progress: Progress) -> str:
    # The lessons first, so that the snapshot knows every product that they name.
    found, said, space = sources.gather(), sources.compared(), snapshot.current()
    pieces = describe(space)
    category, close = pieces.category, features.closeness(pieces)
    mined = [_mixed(source.sets, category) for source in found]
    counts = [own.shape[0] for own in mined]
    trust = np.repeat([source.trust for source in found], counts)
    lessons = Lessons(sparse.vstack(mined, "csr"), trust, said)
    worth = float(trust.sum() + sources.COMPARISON_TRUST * len(said))
    pictured = int(pieces.photos[0].any(axis=1).sum())
    taught = repr([found[0].sets, said.tolist(), encoding.MODEL.source, pieces.photos[0].shape[1]])
    inputs = {
        "digest": hashlib.sha256(taught.encode()).hexdigest(),
        "counts": [worth, pictured, len(pieces.terms[0]), len(np.unique(category))],
    }
    met = mining.by_category(
        sparse.vstack([*mined, mining.as_sets(said[:, :2].tolist(), len(close))]), category
    )
    if worth < matches.ENOUGH or not category.any():
        weights, report = {}, learning.measure_closeness(close, lessons, category)
        placed = learning.Placed(close, np.zeros(len(close), np.float32))
        guessed, met = np.zeros_like(category), met[:0]
    else:
        if weights := _last_weights(inputs):
            report, inputs = map(stages.figures(LOOKS).__getitem__, ("report", "inputs"))
        else:
            weights, report = learning.learn(
                pieces, close, lessons, lambda share: progress(int(100 * share), 100)
            )
        learned, guessed = learning.embed(pieces, weights)
        placed = learning.place(learned, close, lessons, weights["blend"])
    together = sparse.coo_array(met.T @ met)
    arrays = placed._asdict() | {
        "guessed": guessed,
        "met": np.vstack([together.data, *together.coords]),
    }
    matcher = matches.matcher_of(arrays, category)
    figures = {
        "inputs": inputs,
        "report": report,
        "learned": bool(weights),
        "worth": int(worth),
        "pictured": pictured,
        "sources": [
            *(
                {"name": s.name, "count": n, "trust": s.trust}
                for s, n in zip(found, counts, strict=True)
            ),
            {"name": "Comparisons", "count": len(said), "trust": sources.COMPARISON_TRUST},
        ],
        "looks": _named_looks(space, matcher, found[0].sets),
    }
    arrays["questions"] = _questions(mined, close, matcher, len(said))
    stages.publish(
        LOOKS, figures, **arrays, **{WEIGHT + name: own for name, own in weights.items()}
    )
    stamps.renew(LOOKS)
    if not weights:
        return matches.FALLBACK
    sets, compared = count_of(sum(counts), "set"), count_of(len(said), "comparison")
    return f"Learned from {sets} of pieces and {compared}."
