"""Finds the pairs, by photo and by text. Only the job imports this."""

from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np
from django.db import transaction

from catalog.duplicates import copies, pairing, wording
from catalog.duplicates.models import Duplicate, PhotoComparison
from catalog.duplicates.pairing import CROWD, Pair
from catalog.duplicates.reviewing import JOB
from catalog.models import Product, Variant
from catalog.vision import encoded, encoding
from stylespace.core import bulk
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import Progress
from stylespace.core.names import name_key
from stylespace.core.turns import take_turn

COLOUR_SHARE = 0.85  # Copying disturbs colours far less than it does the model.
WORTH_COMPARING = 0.9
SLICE = 5_000  # Comparisons in one run, so that other jobs get a turn.


def find(progress: Progress) -> str:
    listed = Product.objects.exclude(status=Product.Status.ARCHIVED)
    colours = bulk.grouped(Variant.objects.exclude(colour=""), "product", "colour")
    listings, covers = {}, {}
    for pk, title, brand, description, composition, cover in listed.values_list(
        "pk", "title", "brand", "description", "composition", "cover"
    ):
        own = frozenset(name_key(colour) for (colour,) in colours.get(pk, ()))
        listings[pk] = wording.Listing(
            title, brand, f"{description} {composition}", own, bool(cover)
        )
        if cover:
            covers[pk] = cover
    by_photo, by_text = _by_photo(covers, progress), wording.alike(listings)
    found = {pair: (by_photo.get(pair, ""), by_text.get(pair, "")) for pair in by_photo | by_text}
    _keep(found, set(listings))
    return f"{len(by_photo):,} pairs by photo, {len(by_text):,} by text."


def _by_photo(covers: dict[int, str], progress: Progress) -> dict[Pair, str]:
    found = dict.fromkeys(pairing.sharing(covers.items(), CROWD), "file")
    holders = defaultdict(list)
    for pk, digest in covers.items():
        holders[digest].append(pk)
    photos = encoded.current()
    firsts = (min(own) for own in holders.values() if len(own) <= CROWD)
    rows = sorted(pk for pk in firsts if pk < len(photos.has) and photos.has[pk])
    points = np.hstack([photos.vectors[rows], photos.colours[rows]])
    points[:, : -encoded.COLOURS] *= (1 - COLOUR_SHARE) ** 0.5
    points[:, -encoded.COLOURS :] *= COLOUR_SHARE**0.5
    near = pairing.close(points, WORTH_COMPARING)
    digests = [covers[pk] for pk in rows]
    for a, b in pairing.confirmed(near, partial(_copies, digests, progress)):
        pairs = product(holders[digests[a]], holders[digests[b]])
        found |= {(min(pair), max(pair)): "copy" for pair in pairs}
    return pairing.uncrowded(found)


def _copies(digests: list[str], progress: Progress, pairs: list[Pair]) -> list[Pair]:
    keyed = {"".join(sorted(digests[row] for row in pair)): pair for pair in pairs}
    known = {key: row.same for key, row in PhotoComparison.objects.in_bulk(keyed).items()}
    new = sorted(keyed.keys() - known.keys())
    for start in range(0, min(len(new), SLICE), 100):
        progress(len(keyed) - len(new) + start, len(keyed))
        verdicts = {
            key: _same(*(digests[row] for row in keyed[key])) for key in new[start : start + 100]
        }
        bulk.insert(PhotoComparison, ["digests", "same"], verdicts.items())
        known |= verdicts
    if len(new) > SLICE:
        want(JOB.name)
    return [pair for key, pair in keyed.items() if known.get(key)]


def _same(*digests: str) -> bool:
    one, other = map(encoding.opened, digests)
    return bool(one and other and copies.are_copies(one, other))


def _keep(found: dict[Pair, tuple[str, str]], listed: set[int]) -> None:
    """A pair with an archived product stays, so that undoing that brings it back at once."""
    with transaction.atomic():
        take_turn()
        gone = []
        for row in Duplicate.objects.all():
            pair = row.first_id, row.second_id
            if now := found.pop(pair, None):
                if now != (row.photo, row.text):
                    Duplicate.objects.filter(pk=row.pk).update(photo=now[0], text=now[1])
            elif listed.issuperset(pair):
                gone.append(row.pk)
        for chunk in bulk.chunks(gone):
            Duplicate.objects.filter(pk__in=chunk, dismissed=False).delete()
        new = ((*pair, *evidence, False) for pair, evidence in sorted(found.items()))
        bulk.insert(Duplicate, ["first", "second", "photo", "text", "dismissed"], new)
