"""Made-up members with hidden tastes, and a year of their browsing, boxes and feedback."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np

from catalog.models import Product
from catalog.taxonomy.growing import GrowingTaxonomy
from recommender.boxes import boxes, suggesting
from recommender.engine.history import Kind
from recommender.members import comments, due, events
from recommender.members.events import NewEvent
from recommender.models import Box, BoxItem, Member, Showing, folded
from stylespace.core import bulk, people
from stylespace.core.errors import Refused
from stylespace.demo.comments import make_up
from stylespace.demo.tastes import Tastes

BROWSED = 30  # Pieces that she, or her stylist, considers in a month.
LISTED = 10  # Of those, the ones that stand in for that month's recommendations.
BOXED_MEMBERS = 2_000  # Later members have the events only, which keeps a huge demo quick to make.
NAMES = (
    "Ada Alba Amara Bea Carmen Cleo Dalia Edie Elif Farah Freya Gia Hana Ines Iris Jade Juno Kira "
    "Lena Lucia Mae Mina Nadia Noor Opal Pia Rhea Rosa Sana Tess Uma Vera Willa Yara Zoe"
).split()
REQUESTS = (
    "Something gold for a wedding, please.",
    "I have enough necklaces for now.",
    "Small pieces that I can wear to work.",
    "Surprise me with some colour!",
)
REMARKS = {
    "loved": ("I wore it every day.", "Even prettier than in the photo."),
    "disliked": ("Too heavy for me.", "The colour did not suit me."),
}


def make_members(count: int, random: np.random.Generator) -> list[Member]:
    taxonomy = GrowingTaxonomy()
    rings, earrings = (taxonomy.need_category(name).pk for name in ("Rings", "Earrings"))
    brass = taxonomy.need_value(taxonomy.need_attribute("Metal"), "Brass").pk
    names = random.choice(NAMES, count), random.choice(list("ABCDFGHKLMNPRSTW"), count)
    members = [
        Member(
            code=f"M{number:05}",
            name=f"{name} {initial}.",
            search=folded(f"{name} {initial}."),
            status="active" if luck[0] > 0.06 else "paused",
            sizes={str(rings): [str(6 + int(3 * luck[1]))]} if luck[1] > 0.1 else {},
            budget=130 + 20 * int(10 * luck[2]) if luck[2] < 0.4 else None,
            excluded_categories=(earrings,) if luck[3] < 0.1 else (),
            excluded_values=(brass,) if luck[3] > 0.88 else (),
        )
        for number, (name, initial, luck) in enumerate(
            zip(*names, random.random((count, 4)).tolist(), strict=True), 1
        )
    ]
    bulk.save(Member, members)
    return members


class _Year:
    def __init__(
        self,
        products: Sequence[Product],
        tastes: Tastes,
        random: np.random.Generator,
        today: datetime,
    ) -> None:
        self.products, self.tastes, self.random = products, tastes, random
        sold = [at for at, product in enumerate(products) if product.status != Product.Status.DRAFT]
        ages = np.array([(today - (products[at].listed_at or today)).days for at in sold], np.int64)
        self.oldest_first = np.array(sold, np.int64)[np.argsort(-ages, kind="stable")]
        self.listed_by = [int((ages > days).sum()) for days in range(420)]
        self.days = [today - timedelta(days=ago) for ago in range(420)]
        self.stylist = people.account("Demo stylist")
        self.events: list[NewEvent] = []
        self.items: list[BoxItem] = []
        self.showings: list[Showing] = []
        self.comments: list[comments.Said] = []

    def live(self, who: int, member: Member) -> None:
        random, had = self.random, set[int]()
        months, offset = min(int(random.exponential(3.5) + 0.7), 12), int(random.integers(12, 42))
        for ago in range(30 * (months - 1) + offset, 11, -30):
            listed = self.listed_by[ago]
            seen = self.oldest_first[np.unique(random.integers(0, listed or 1, BROWSED))[:listed]]
            seen = seen[[piece not in had for piece in seen.tolist()]]
            if len(seen):
                had.update(
                    self._month(member, seen, self.tastes.of(who, seen), ago, who < BOXED_MEMBERS)
                )
        if who < BOXED_MEMBERS and random.random() < 0.3:
            text, at = str(random.choice(REQUESTS)), self.days[3 + who * 37 % (30 * (months or 4))]
            self.comments.append(comments.Said(0, member.code, None, "request", text, at))

    def _month(
        self, member: Member, seen: np.ndarray, liking: np.ndarray, ago: int, boxed: bool
    ) -> list[int]:
        random, pieces = self.random, [self.products[at] for at in seen.tolist()]

        def best(noise: float) -> list[int]:
            return np.argsort(-liking - random.normal(0, noise, len(seen))).tolist()

        def does(at: int, kind: Kind, days: int) -> None:
            self.events.append(
                NewEvent(member.pk, pieces[at].pk, kind.value, self.days[ago - days])
            )

        browsed, advised, guided = best(0.6)[:2], best(1.2)[:LISTED], random.random() < 0.5
        for at in browsed:
            does(at, Kind.VIEWED, 0)
        if random.random() < 0.5 + 0.2 * guided:
            does(browsed[0], Kind.WISHLISTED, 0)
        picks = list(dict.fromkeys([*advised[:2], *best(3)]))[:3]
        box = Box(
            member=member,
            stylist=self.stylist,
            state=Box.State.RETURNED,
            seconds=float(random.gamma(4, 14)),
            created_at=self.days[ago - 1],
            shipped_at=self.days[ago - 2],
            closed_at=self.days[ago - 10],
        )
        for position, at in enumerate(picks):
            felt = liking[at] + random.normal(0, 0.5)
            reaction = (
                "loved" if felt > 1.4 else "liked" if felt > 0.6 else "disliked" * int(felt < 0.1)
            )
            does(at, Kind.RECEIVED, 2)
            if reaction:
                does(at, Kind[reaction.upper()], 9)
            if felt > 2:
                does(at, Kind.PURCHASED, 10)
            if boxed:
                product, rank = pieces[at], advised.index(at) + 1 if at in advised else None
                remark = (
                    str(random.choice(REMARKS[reaction]))
                    if reaction in REMARKS and random.random() < 0.2
                    else ""
                )
                outcome = "bought" if felt > 2 else "returned"
                self.items.append(
                    BoxItem(
                        box=box,
                        product=product,
                        sku=product.sku,
                        price=product.price,
                        position=position,
                        rank=rank,
                        strategy="taste-graph" * bool(rank),
                        reaction=reaction,
                        outcome=outcome,
                        comment=remark,
                    )
                )
                if remark:
                    self.comments.append(
                        comments.Said(
                            0, member.code, product.pk, "feedback", remark, self.days[ago - 9]
                        )
                    )
        for surface in (("desk", "api") if guided else ("desk",)) if boxed else ():
            shown = [pieces[at].pk for at in advised]
            self.showings.append(
                Showing(
                    member=member,
                    at=self.days[ago],
                    surface=surface,
                    strategy="taste-graph",
                    products=shown,
                )
            )
        return seen[picks].tolist()


def live_a_year(
    products: Sequence[Product],
    members: Sequence[Member],
    tastes: Tastes,
    random: np.random.Generator,
    today: datetime,
) -> None:
    year = _Year(products, tastes, random, today)
    for who, member in enumerate(members):
        year.live(who, member)
    year.comments += make_up(year.items, today)
    bulk.save(Box, list({id(item.box): item.box for item in year.items}.values()))
    bulk.save(BoxItem, year.items)
    bulk.save(Showing, year.showings)
    events.record(year.events)
    for chunk in bulk.chunks(year.comments):
        comments.store(chunk)


def open_some_boxes() -> None:
    """A few at each step, made as a stylist would make them."""
    stylist = people.account("Demo stylist")
    for number, member in enumerate(list(due.due().reverse()[: min(9, due.due().count() // 3)])):
        with suppress(Refused):
            box = suggesting.suggest(member, stylist)
            boxes.confirm(box, stylist, "I picked these with your last box in mind. Enjoy!")
            Box.objects.filter(pk=box.pk).update(seconds=None)
            if number % 3:
                boxes.ship(box)
