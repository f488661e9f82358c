"""The job that finds the pieces in members' photos, and the products nearest to each."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from django.db import transaction
from PIL import Image

from catalog import signals
from catalog.browsing import listing
from catalog.browsing.listing import padded
from catalog.vision import encoded, encoding
from recommender.boards import photos
from recommender.boards.models import EDGES, NEAR, BoardPhoto, BoardPiece
from recommender.engine.inspiration import Matcher, seed_bar
from stylespace.core import bulk, limits, stamps
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import SLOW, JobKind, Progress
from stylespace.core.models import Job
from stylespace.core.plurals import count_of
from stylespace.core.pretrained import Pretrained
from stylespace.core.turns import take_turn

_TOKENIZER = ("vocab.json", "merges.txt", "tokenizer_config.json", "special_tokens_map.json")
DETECTOR = Pretrained(
    "piece detector",
    "DETECTOR_MODEL",
    ("config.json", "model.safetensors", *_TOKENIZER),
    needs_vision=True,
)
PHOTOS_A_RUN, PIECES_A_RUN, MATCHES_A_RUN = 2, 100, 2_000  # Then other jobs get a turn.


def describe(image: Image.Image, boxes: Iterable[Sequence[float]]) -> np.ndarray:
    """For each box, its piece's vector and then its colours."""
    from catalog.vision import encoder, spotting

    crops = [spotting.crop(image, box) for box in boxes]
    return np.hstack(encoder.describe(encoding.MODEL.folder(), crops)[:2])


def find(image: Image.Image, matcher: Matcher) -> np.ndarray:
    """A box for each piece, the likeliest first."""
    from catalog.vision import detector, spotting

    boxes, scores = detector.propose(DETECTOR.folder(), image)
    if not (few := spotting.shortlist(boxes, scores)):
        return boxes[:0]
    numbers = describe(image, boxes[few])
    likeness = np.array([near[0][1] if near else 0 for near in matcher.nearest(list(numbers))])
    vectors = numbers[:, : -encoded.COLOURS]
    return boxes[few][spotting.choose(boxes[few], scores[few], vectors, likeness)]


def _offered(shop: encoded.Encoded) -> np.ndarray:
    return shop.has & padded(listing.current().active, len(shop.vectors))


def current_matcher() -> Matcher:
    shop = encoded.current()
    return Matcher(shop.vectors, shop.colours, _offered(shop))


def _search(photo: BoardPhoto, matcher: Matcher) -> None:
    from catalog.vision import spotting

    image = photos.opened(photo)
    found = find(image, matcher) if image else np.zeros((0, 4))
    with transaction.atomic():
        take_turn()
        if BoardPhoto.objects.filter(pk=photo.pk, searched=False).update(searched=True):
            drawn = np.array(photo.pieces.values_list(*EDGES)).reshape(-1, 4)
            new = found[spotting.overlaps(found, drawn).max(axis=1, initial=0) < 0.3]
            BoardPiece.objects.bulk_create(
                BoardPiece(photo=photo, **dict(zip(EDGES, box, strict=True)))
                for box in new[: limits.BOARD_PIECES - len(drawn)].astype(float).round(4).tolist()
            )


def _describe_some() -> None:
    source = encoding.MODEL.source
    waiting = BoardPiece.objects.exclude(model=source).select_related("photo").order_by("-photo_id")
    for photo, group in groupby(waiting[:PIECES_A_RUN], lambda piece: piece.photo):
        pieces, image = list(group), photos.opened(photo)
        numbers = [b""] * len(pieces)  # A lost file is noted, or it would be tried for ever.
        if image:
            rows = describe(image, [list(piece.box.values()) for piece in pieces])
            numbers = [row.tobytes() for row in rows.astype("<f2")]
        for piece, own in zip(pieces, numbers, strict=True):
            unmoved = BoardPiece.objects.filter(pk=piece.pk, **piece.box)
            unmoved.update(model=source, numbers=own, matched="")


def _match_some() -> bool:
    """Whether any are left. Boxes that somebody is waiting for go first."""
    described = BoardPiece.objects.filter(model=encoding.MODEL.source)
    if not described.exists():
        return False
    stamp, offered = stamps.current(signals.ENCODINGS), _offered(encoded.current())
    version = f"{stamp} {zlib.crc32(offered.tobytes())}"
    behind = described.exclude(matched=version)
    if not (ids := list(behind.order_by("matched").values_list("pk", flat=True)[:MATCHES_A_RUN])):
        return False
    matcher = current_matcher()
    for chunk in bulk.chunks(ids, 200):
        pieces = list(behind.filter(pk__in=chunk).defer("nearest"))
        found = matcher.nearest([np.frombuffer(piece.numbers, "<f2") for piece in pieces])
        with transaction.atomic():
            take_turn()
            for piece, near in zip(pieces, found, strict=True):
                sure = near and near[0][1] >= seed_bar(piece.confirmed)
                unchanged = behind.filter(pk=piece.pk, confirmed=piece.confirmed, **piece.box)
                unchanged.update(
                    matched=version,
                    nearest=np.array(near, NEAR).tobytes(),
                    seed=near[0][0] if sure else None,
                )
    return len(ids) == MATCHES_A_RUN


def _read_some(progress: Progress) -> str:
    if reason := encoding.MODEL.why_off():
        return reason
    unsearched = BoardPhoto.objects.filter(searched=False).order_by("pk")
    if DETECTOR.why_off():
        unsearched = unsearched.none()
    total = unsearched.count()
    try:
        for done, photo in enumerate(unsearched[:PHOTOS_A_RUN]):
            progress(done, total)
            _search(photo, current_matcher())
    finally:  # Boxes drawn by hand are matched even if the detector cannot be had.
        _describe_some()
        more = _match_some()
    undescribed = BoardPiece.objects.exclude(model=encoding.MODEL.source)
    if more or total > PHOTOS_A_RUN or undescribed.exists():
        want(JOB.name)
        return f"{count_of(unsearched.count(), 'photo')} to go."
    pieces, read = BoardPiece.objects.count(), BoardPhoto.objects.count()
    return f"{count_of(pieces, 'piece')} in {count_of(read, 'photo')}."


def _setup() -> str:
    return f"{encoding.MODEL.setup()} {DETECTOR.setup()}"


# Also now and then, because a change to thousands of products at once sends no signal.
JOB = JobKind(photos.JOB, "Inspiration boards", SLOW, _read_some, every=900, setup=_setup)


def on_catalogue_changed(**_: Any) -> None:
    if BoardPiece.objects.exists():
        want(JOB.name)


def notice() -> str:
    """Why matches are missing or behind, or nothing."""
    if reason := encoded.notice():
        return reason
    if reason := DETECTOR.why_off():
        return f"{reason} Until then, draw a box around each piece."
    return Job.objects.filter(name=JOB.name).values_list("error", flat=True).first() or ""


def is_reading(photo: BoardPhoto) -> bool:
    """Whether the job has more to say about it."""
    unsearched = not (photo.searched or DETECTOR.why_off())
    unmatched = any(not piece.matched for piece in photo.pieces.all())
    return (unsearched or unmatched) and not encoding.MODEL.why_off()
