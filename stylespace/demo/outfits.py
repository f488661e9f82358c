"""Made-up outfits: pieces of different categories that mostly share a style and a metal."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from catalog.models import Product
from recommender.looks.models import Outfit
from stylespace.core import bulk
from stylespace.demo.pieces import Piece

MOST = 1_500
WHIM = 0.15  # How often a piece need only share the style.


def put_together(pieces: Sequence[Piece], products: Sequence[Product], seed: int) -> None:
    random, shelves = Random(seed), defaultdict(list)
    for piece, product in zip(pieces, products, strict=True):
        for metal in (piece.tags["Metal"], None):
            shelves[piece.category, piece.tags["Style"][0], metal].append(product.pk)
    categories, outfits = sorted({piece.category for piece in pieces}), list[Outfit]()
    for lead in random.sample(pieces, min(len(pieces) // 2, MOST)):
        style, metal = lead.tags["Style"][0], lead.tags["Metal"]
        offered = [
            shelves[own, style, metal if random.random() > WHIM else None] for own in categories
        ]
        chosen = [random.choice(shelf) for shelf in offered if shelf]
        if len(chosen) > 1:
            name = f"{style} in {metal[0].lower()}, no. {len(outfits) + 1}"
            outfits.append(Outfit(name=name, products=random.sample(chosen, min(len(chosen), 4))))
    bulk.save(Outfit, outfits)
