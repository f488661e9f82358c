"""The made-up shop's products, variants and photos."""

import io
from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import numpy as np

from catalog import signals
from catalog.models import Photo, Product, Variant
from catalog.products import derive
from catalog.taxonomy.growing import GrowingTaxonomy
from recommender.space.jobs import TEXT
from stylespace.core import bulk, images
from stylespace.core.jobs.asking import want
from stylespace.demo.pictures import draw, likeness
from stylespace.demo.pieces import Piece

OWN_PICTURES = (
    1_000  # Later pieces share the picture of a look-alike, or a big demo would take hours.
)


def draw_all(pieces: Sequence[Piece]) -> list[str]:
    """The hash of each piece's stored picture."""

    def store(piece: Piece) -> str:
        buffer = io.BytesIO()
        draw(piece).save(buffer, "JPEG", quality=95, subsampling=0)
        return images.store(buffer.getvalue())

    first: dict[Hashable, int] = {}
    models = [first.setdefault(likeness(piece), at) for at, piece in enumerate(pieces)]
    models[:OWN_PICTURES] = range(len(models[:OWN_PICTURES]))
    drawn = sorted(set(models))
    with ThreadPoolExecutor(2) as pool:
        digests = dict(zip(drawn, pool.map(store, (pieces[at] for at in drawn)), strict=True))
    return [digests[at] for at in models]


def stock(
    pieces: Sequence[Piece], photos: Sequence[str], random: np.random.Generator, today: datetime
) -> list[Product]:
    taxonomy, products, variants = GrowingTaxonomy(), [], []
    statuses = random.choice(Product.Status.values, len(pieces), p=[0.95, 0.03, 0.02]).tolist()
    ages = random.integers(1, 600, len(pieces)).tolist()
    for piece, photo, status, age in zip(pieces, photos, statuses, ages, strict=True):
        product = Product(
            **{name: getattr(piece, name) for name in ("sku", "title", "brand", "price")},
            composition=piece.composition,
            description=piece.description,
            category_id=taxonomy.need_category(piece.category).pk,
            status=status,
            listed_at=today - timedelta(days=age),
            cover=photo,
        )
        sizes = piece.sizes or ("",)
        units = random.integers(0, 12 // len(sizes) + 2, len(sizes)).tolist()
        own = [Variant(product=product, size=s, stock=n) for s, n in zip(sizes, units, strict=True)]
        derive(product, own, ())
        products.append(product)
        variants += own
    bulk.save(Product, products)
    bulk.save(Variant, variants)
    bulk.save(Photo, [Photo(product=p, digest=p.cover, state=Photo.State.READY) for p in products])
    taxonomy.announce()
    signals.products_changed()
    want(TEXT)
    return products
