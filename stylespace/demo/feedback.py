"""Made-up members with hidden tastes, and a year of what they did."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

import numpy as np

from catalog.models import Product
from recommender.engine.history import Kind
from recommender.members import events
from recommender.models import Member
from stylespace.core import bulk
from stylespace.demo.pieces import Piece

# How much each attribute sways a member.
SWAY = {"Style": 1.0, "Metal": 0.7, "Stone colour": 0.4, "Motif": 0.4, "Scale": 0.5, "Finish": 0.3}
BROWSED = 30  # Pieces that she, or her stylist, considers in a month.
NAMES = (
    "Ada Alba Amara Bea Carmen Cleo Dalia Edie Elif Farah Freya Gia Hana Ines Iris Jade Juno Kira "
    "Lena Lucia Mae Mina Nadia Noor Opal Pia Rhea Rosa Sana Tess Uma Vera Willa Yara Zoe"
).split()


class Tastes:
    """How much each member would like each piece: about 0 ± 1, before the luck of the day."""

    def __init__(self, pieces: Sequence[Piece], members: int, random: np.random.Generator) -> None:
        described = [[(a, v) for a in SWAY for v in piece.tags.get(a, ())] for piece in pieces]
        traits = sorted({trait for own in described for trait in own})
        place = {trait: at for at, trait in enumerate(traits)}
        self.traits = np.zeros((len(pieces), len(traits)), np.float32)
        for row, own in enumerate(described):
            self.traits[row, [place[trait] for trait in own]] = 1
        sway = np.array([SWAY[attribute] for attribute, _ in traits]) / 1.6
        self.leanings = (random.normal(size=(members, len(traits))) * sway).astype(np.float32)
        self.appeal = random.normal(0, 0.4, len(pieces))

    def of(self, member: int, pieces: np.ndarray) -> np.ndarray:
        return self.traits[pieces] @ self.leanings[member] + self.appeal[pieces]


def live_a_year(
    pieces: Sequence[Piece],
    products: Sequence[Product],
    count: int,
    random: np.random.Generator,
    today: datetime,
) -> None:
    names = random.choice(NAMES, count), random.choice(list("ABCDFGHKLMNPRSTW"), count)
    members = [
        Member(code=f"M{number:05}", name=f"{name} {initial}.")
        for number, (name, initial) in enumerate(zip(*names, strict=True), 1)
    ]
    bulk.save(Member, members)
    tastes = Tastes(pieces, count, random)
    sold = [at for at, product in enumerate(products) if product.status != Product.Status.DRAFT]
    ages = np.array([(today - (products[at].listed_at or today)).days for at in sold], np.int64)
    oldest_first = np.array(sold, np.int64)[np.argsort(-ages, kind="stable")]
    listed_by = [int((ages > days).sum()) for days in range(400)]
    days = [today - timedelta(days=ago) for ago in range(400)]
    events.record(
        (member.pk, products[piece].pk, kind.value, days[ago])
        for who, member in enumerate(members)
        for piece, kind, ago in _year(who, tastes, oldest_first, listed_by, random)
    )


def _year(
    who: int,
    tastes: Tastes,
    oldest_first: np.ndarray,
    listed_by: list[int],
    random: np.random.Generator,
) -> Iterator[tuple[int, Kind, int]]:
    """Her (piece, kind, days ago) events: she browses, wishes, gets a box and rates it."""
    had: set[int] = set()
    months, offset = min(int(random.exponential(3.5) + 0.7), 12), int(random.integers(12, 30))
    for ago in range(30 * (months - 1) + offset, 0, -30):
        seen = oldest_first[
            np.unique(random.integers(0, listed_by[ago] or 1, BROWSED))[: listed_by[ago]]
        ]
        seen = seen[[piece not in had for piece in seen.tolist()]]
        liking = tastes.of(who, seen)
        browsed = np.argsort(-liking - random.normal(0, 0.6, len(seen)))[:2]
        for at in browsed:
            yield seen[at], Kind.VIEWED, ago
        if len(seen) and random.random() < 0.6:
            yield seen[browsed[0]], Kind.WISHLISTED, ago
        for at in np.argsort(-liking - random.normal(0, 1.5, len(seen)))[:3]:
            had.add(int(seen[at]))
            yield seen[at], Kind.RECEIVED, ago - 2
            felt = liking[at] + random.normal(0, 0.5)
            if felt > 0.6 or felt < 0.1:
                kind = Kind.LOVED if felt > 1.4 else Kind.LIKED if felt > 0.6 else Kind.DISLIKED
                yield seen[at], kind, ago - 9
            if felt > 2:
                yield seen[at], Kind.PURCHASED, ago - 10
