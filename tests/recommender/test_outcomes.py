from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from catalog.models import Product
from recommender.candidates import outcomes
from recommender.engine.history import Kind
from recommender.members import events
from recommender.models import Box, BoxItem, Member, Showing
from tests.recommender.conftest import member, product


def report(effect, confounding=0.0):
    """Good pieces are loved more; `confounding` is how much more they are recommended, too."""
    luck = np.random.default_rng(0)
    products = Product.objects.bulk_create(Product(sku=str(n)) for n in range(40))
    members = Member.objects.bulk_create(Member(code=str(n)) for n in range(300))
    boxes = Box.objects.bulk_create(
        Box(member=m, state="returned", seconds=40) for m in members for _ in range(3)
    )
    items = []
    for box in boxes * 3:
        good = (number := int(luck.integers(40))) % 2
        advised = luck.random() < 0.5 + confounding * (good - 0.5)
        loved = luck.random() < 0.1 + 0.3 * good + effect * advised
        items.append(
            BoxItem(
                box=box,
                product=products[number],
                rank=1 if advised else None,
                reaction="loved" * loved,
                outcome="returned",
            )
        )
    BoxItem.objects.bulk_create(items)
    return outcomes.work_out()["reactions"][0]


def covers(figure, truth):
    return figure["low"] < truth < figure["high"]


def test_a_planted_effect_is_found(db):
    loved = report(0.15)
    assert all(
        loved[name]["low"] > 0 and covers(loved[name], 0.15)
        for name in ("difference", "same_piece")
    )


def test_none_is_found_where_there_is_none(db):
    loved = report(0)
    assert covers(loved["difference"], 0)
    assert covers(loved["same_piece"], 0)


def test_comparing_the_same_piece_sees_through_better_pieces_being_recommended(db):
    loved = report(0, confounding=0.6)
    assert loved["difference"]["low"] > 0
    assert covers(loved["same_piece"], 0)


def test_dislikes_and_visits_are_counted_against_the_lists_shown(shelf):
    def at(hours):
        return timezone.now() - timedelta(hours=100 - hours)

    hoop, cuff = product("hoop").pk, product("cuff").pk
    for code in ("m", "other"):
        said = [(hoop, Kind.WISHLISTED, 0.1), (cuff, Kind.WISHLISTED, 0.2), (cuff, Kind.VIEWED, 9)]
        events.record(
            events.NewEvent(member(code).pk, pk, kind.value, at(hours)) for pk, kind, hours in said
        )
        Showing.objects.create(member=member(code), surface="api", products=[hoop], at=at(0))
    events.record([events.NewEvent(member().pk, hoop, Kind.DISLIKED.value, at(50))])
    figures = outcomes.work_out()
    assert (figures["visits"]["recommended"]["mean"], figures["visits"]["other"]["mean"]) == (2, 0)
    assert [figures["dislikes"][0][name]["mean"] for name in ("before", "later")] == pytest.approx(
        [0, 0.5]
    )
