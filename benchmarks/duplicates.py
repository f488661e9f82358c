"""Plants copies in a shop and finds them again: python -m benchmarks.duplicates SEED [COUNT].

It adds products to STYLESPACE_DATA, so give it a copy of a shop whose photos are encoded.
"""

import io
import os
import random
import sys
import time
from collections import Counter

import django


def spoiled(photo, way, chance):
    if way in ("cropped", "all three"):
        left, top, right, bottom = (chance.uniform(0, 0.07) * side for side in photo.size * 2)
        photo = photo.crop((left, top, photo.width - right, photo.height - bottom))
    if way in ("resized", "all three"):
        scale = chance.choice([0.6, 0.75, 1.5])
        photo = photo.resize([round(side * scale) for side in photo.size])
    buffer = io.BytesIO()
    rough = way in ("recompressed", "all three")
    photo.save(buffer, "JPEG", quality=chance.randint(40, 75) if rough else 88)
    return buffer.getvalue()


def main(seed, count=400):
    from catalog import photos
    from catalog.duplicates.models import Duplicate
    from catalog.models import Product
    from stylespace.core import images
    from stylespace.core.jobs.running import finish_owed

    chance, planted = random.Random(seed), {}
    # Even seeds take even ids, so that one half can choose settings and the other score them.
    half = [p for p in Product.objects.exclude(cover="").order_by("pk") if p.pk % 2 == seed % 2]
    for at, original in enumerate(chance.sample(half, count)):
        way = ("resized", "recompressed", "cropped", "all three")[at % 4]
        copy = Product.objects.create(sku=f"planted-{at}")
        photos.add(copy, spoiled(images.open_stored(original.cover), way, chance))
        planted[original.pk, copy.pk] = way
    started = time.perf_counter()
    finish_owed(print, ["encoding", "duplicates"])
    found = Duplicate.objects.exclude(photo="").select_related("first", "second")
    hits = Counter(planted.get((pair.first_id, pair.second_id)) for pair in found)
    for way, total in Counter(planted.values()).items():
        print(f"{way}: {hits[way]} of {total}")
    others = [pair for pair in found if (pair.first_id, pair.second_id) not in planted]
    print(f"Not planted: {dict(Counter(pair.photo for pair in others))}")
    print(f"{time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stylespace.settings")
    django.setup()
    main(*map(int, sys.argv[1:]))
