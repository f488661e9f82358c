"""The job that cuts new comments into sentences, embeds those, and lets them join themes."""

import hashlib
import time
from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from recommender.comments import jobs, placing
from recommender.comments.jobs import MODEL
from recommender.comments.models import Embedding, Reading, Sentence
from recommender.engine.themes import joining, sentences, sides
from recommender.models import Comment, Stage
from recommender.steering.wording import plain
from stylespace.core import bulk
from stylespace.core.errors import Unavailable
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import Progress
from stylespace.core.plurals import count_of
from stylespace.core.turns import take_turn

STEP, SLICE = 200, 5  # Comments; and seconds, after which other jobs get a turn.
GROWTH = 1.1
FRESH = timedelta(days=7)


class Part(NamedTuple):
    text: str
    gist: str  # What is embedded.
    side: str


def _parts(comment: Comment) -> list[Part]:
    texts = sentences.split(comment.text)
    if comment.kind == Comment.Kind.REQUEST:
        return [Part(text, sentences.gist(text), sides.of_request(plain(text))) for text in texts]
    return [Part(text, text, sides.of_feedback(text)) for text in texts]


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _waiting() -> QuerySet[Comment]:
    read = Reading.objects.filter(comment=OuterRef("pk"), model=MODEL.source)
    return Comment.objects.filter(~Exists(read))


def read(progress: Progress) -> str:
    """The newest first, so that today's comment does not wait for a big import."""
    if reason := MODEL.why_off():
        return reason
    waiting, started = bulk.columns(_waiting(), "pk")[0], time.monotonic()
    for at, ids in enumerate(bulk.chunks(np.sort(waiting)[::-1].tolist(), STEP)):
        if time.monotonic() - started > SLICE:
            want(jobs.READING)
            return f"{count_of(len(waiting) - at * STEP, 'comment')} to go."
        parts = {comment.pk: _parts(comment) for comment in Comment.objects.filter(pk__in=ids)}
        _store(parts, _embed({part.gist for own in parts.values() for part in own}))
    if _themes_are_outgrown():
        want(jobs.CLUSTERING)
    elif Reading.objects.exists():
        want(jobs.COUNTING)
    return "Every comment is read."


def _embed(texts: Collection[str]) -> dict[int, bytes]:
    by_digest = {digest(text): text for text in sorted(texts)}
    numbers = placing.stored(by_digest)
    if new := {key: text for key, text in by_digest.items() if key not in numbers}:
        folder = MODEL.folder()
        from recommender.engine.themes.embedding import embed, load

        try:
            load(folder)
        except Exception as error:  # The tokenizer and ONNX each have errors of their own.
            raise Unavailable(f"The model in {folder} cannot be read ({error}).") from None
        numbers |= zip(new, map(joining.pack, embed(folder, list(new.values()))), strict=True)
    return numbers


@transaction.atomic
def _store(parts: dict[int, list[Part]], numbers: dict[int, bytes]) -> None:
    take_turn()
    comments = list(Comment.objects.filter(pk__in=parts))  # Less any erased in the meantime.
    by_another_model = Reading.objects.in_bulk(parts)
    rows = (
        (c.pk, c.product_id if c.kind == "feedback" else None, text, digest(gist), side, 0)
        for c in comments
        if c.pk not in by_another_model
        for text, gist, side in parts[c.pk]
    )
    bulk.insert(Sentence, ["comment", "product", "text", "digest", "side", "closeness"], rows)
    bulk.save(Embedding, [Embedding(key, MODEL.source, own) for key, own in numbers.items()])
    bulk.save(Reading, [Reading(comment=comment, model=MODEL.source) for comment in comments])
    for kind in {comment.kind for comment in comments}:
        own = [comment.pk for comment in comments if comment.kind == kind]
        placing.place(Sentence.objects.filter(comment__in=own), kind)


def _themes_are_outgrown() -> bool:
    last = Stage.objects.filter(name=jobs.CLUSTERING).last()
    if last is None or last.figures["model"] != MODEL.source:
        return Reading.objects.exists()
    growth = GROWTH if last.built_at > timezone.now() - FRESH else 1
    return any(
        Comment.objects.filter(kind=kind).count() > growth * before
        for kind, before in last.figures["comments"].items()
    )
