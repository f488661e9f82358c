"""What members say of products, as features of the blend."""

from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.history import Kind
from recommender.engine.ranking import Events, Ranker, learn_behaviour, learn_blend
from recommender.engine.ranking.evaluation import ranker_at
from recommender.engine.ranking.mentions import QUIET, Mentions
from tests.recommender.engine.ranking import shops


def praised(rows, others, day):
    products = np.tile(np.concatenate([rows, others, rows]), 3)
    themes = np.tile(np.repeat([0, 7], [len(rows) + len(others), len(rows)]), 3)
    return Mentions(products, themes, np.full(len(products), day))


def lists(ranker, events):
    return ranker.recommend(events, np.arange(20), "blend").rows


def test_shares_are_measured_from_the_shops_and_a_theme_that_has_gone_is_silent():
    shares = praised([1], [2], 0).shares(np.array([7, 8]), 4)
    assert pytest.approx(np.array([[0, 1.5 / 8, -1.5 / 8, 0], [0, 0, 0, 0]])) == shares.T / QUIET


def test_the_blend_learns_a_theme_that_tells_what_members_will_choose():
    random, rows = np.random.default_rng(0), np.arange(3_000)
    chosen, days = random.permutation(1_500)[:900], np.linspace(shops.TODAY - 90, shops.TODAY, 900)
    events = Events(random.integers(100, size=900), chosen, np.full(900, Kind.LIKED), days)
    shop = shops.untagged(3_000, listed=0.0 * rows, mentions=praised(rows[:1_500], rows[1_500:], 1))
    ranker = Ranker(shop, learn_behaviour(events, 3_000), learn_blend(shop, events))
    assert (lists(ranker, events) < 1_500).mean() > 0.9


def test_later_comments_change_nothing_and_a_blend_from_before_themes_still_ranks():
    shop, events = shops.circles(count=1_500)
    later = replace(shop, mentions=praised(np.arange(50), np.arange(50, 300), shops.TODAY + 1))
    ranker = ranker_at(later, events)
    assert not len(ranker.catalogue.mentions.days) and not len(ranker.blend.pop("themes"))
    old = Ranker(
        replace(ranker.catalogue, mentions=later.mentions),
        learn_behaviour(events, len(shop)),
        ranker.blend,
    )
    assert (lists(old, events) == lists(ranker_at(shop, events), events)).all()
