"""The desk in a big shop, and drafting together against one by one: python -m benchmarks.desk."""

import sys

import numpy as np

from benchmarks.shops import SEED, Visitor, demo_shop, milliseconds
from tests.processes import ROOT


def compare_drafting(products, members):
    """Runs inside the shop. Liking is the members' hidden taste, which the drafting never sees."""
    from catalog.models import Variant
    from recommender.boxes.drafting import shortlists_of_the_due
    from recommender.engine import boxing
    from stylespace.demo.pieces import make_pieces
    from stylespace.demo.tastes import Tastes

    pieces = make_pieces(products, SEED)
    tastes, place = (
        Tastes(pieces, members, SEED),
        {piece.sku: at for at, piece in enumerate(pieces)},
    )
    piece_of = {pk: place[sku] for pk, sku in Variant.objects.values_list("pk", "product__sku")}
    found = shortlists_of_the_due()
    stock = {variant: units for hers in found for variant, units in hers.units.items()}

    def one_by_one():
        left = dict(stock)
        for hers in found:
            [box] = boxing.fill([hers.order], {v: left[v] for v in hers.units})
            for option in box:
                left[option.variant] -= 1
            yield box

    def liking(name, boxes):
        totals = [
            tastes.of(
                int(hers.member.code[1:]) - 1, np.array([piece_of[o.variant] for o in box], int)
            ).sum()
            for hers, box in zip(found, boxes, strict=True)
        ]
        count = sum(map(len, boxes))
        print(f"{name}: {count} pieces for {len(found)} members, liking {sum(totals):.0f}")
        return np.array(totals)

    gains = liking("together", boxing.fill([f.order for f in found], stock))
    gains -= liking("one by one", list(one_by_one()))
    print(f"gain: {gains.sum():.0f} ± {1.96 * gains.std(ddof=1) * len(gains) ** 0.5:.0f}")


def drafting():
    for products, members in (600, 200), (600, 1_500), (2_000, 4_000):
        with demo_shop(products, members) as shop:
            start = f"import sys; sys.path.append({str(ROOT)!r}); from benchmarks import desk"
            print(f"{products:,} products and {members:,} members")
            print(shop.python(f"{start}; desk.compare_drafting({products}, {members})"))


def speed():
    with demo_shop(20_000, 50_000) as shop:
        print(
            shop.python(
                "from recommender.models import Event; print(Event.objects.count(), 'events')"
            )
        )
        shop.serve()
        stylist, members = (
            Visitor(shop, "Demo stylist"),
            np.random.default_rng(0).integers(1, 50_000, 200),
        )
        for path in ("/members/{}/", "/api/v1/members/M{:05}/recommendations/", "/desk/?page={}"):
            times = milliseconds(
                lambda n, path=path: stylist.request("GET", path.format(n)), members
            )
            print("{}: {:.0f} ms median, {:.0f} ms at p95".format(path, *times))

        def fill_a_box(_):
            member = stylist.json("/api/v1/desk/next/", {})["member"]
            box = stylist.json(f"/api/v1/members/{member}/draft/", {})
            stylist.json(f"/api/v1/boxes/{box['id']}/", {"step": "confirm"})

        print(
            "claim, suggest and confirm: {:.0f} ms median, {:.0f} ms at p95".format(
                *milliseconds(fill_a_box, range(40))
            )
        )


if __name__ == "__main__":
    (drafting if "--drafting" in sys.argv else speed)()
