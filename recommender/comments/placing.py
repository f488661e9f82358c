"""Puts sentences into the themes as they stand."""

from collections.abc import Collection

import numpy as np
from django.db import connection, transaction
from django.db.models import QuerySet

from recommender.comments.jobs import MODEL
from recommender.comments.models import Embedding, Sentence, Theme
from recommender.engine.themes import joining
from stylespace.core import bulk
from stylespace.core.turns import take_turn


def stored(digests: Collection[int]) -> dict[int, bytes]:
    rows = Embedding.objects.filter(model=MODEL.source).values_list("digest", "numbers")
    chunks = bulk.chunks(set(digests))
    return {key: bytes(own) for chunk in chunks for key, own in rows.filter(digest__in=chunk)}


def embedded(sentences: QuerySet[Sentence]) -> tuple[list[int], np.ndarray, np.ndarray]:
    """The ids, vectors and sides of those that the present model has read."""
    rows = list(sentences.order_by("pk").values_list("pk", "digest", "side"))
    known = stored([digest for _, digest, _ in rows])
    if not (kept := [(pk, known[digest], side) for pk, digest, side in rows if digest in known]):
        return [], np.zeros((0, 1)), np.zeros(0, str)
    ids, packed, sides = zip(*kept, strict=True)
    return list(ids), joining.unpack(packed), np.array(sides)


@transaction.atomic
def place(sentences: QuerySet[Sentence], kind: str) -> None:
    """For up to a chunk, all of one kind."""
    take_turn()
    themes = Theme.objects.filter(kind=kind, model=MODEL.source).order_by("pk")
    if not (rows := list(themes.values_list("pk", "centre", "side"))):
        return
    ids, vectors, sides = embedded(sentences)
    if not ids:
        return
    pks, centres, own_sides = zip(*rows, strict=True)
    places, cosines = joining.join(vectors, sides, joining.unpack(centres), np.array(own_sides))
    chosen = np.array([*pks, None])[places].tolist()
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Sentence._meta.db_table} SET theme_id = %s, closeness = %s WHERE id = %s",
            list(zip(chosen, (1_000 * cosines).astype(int).tolist(), ids, strict=True)),
        )
