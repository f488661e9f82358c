import json
from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.history import Kind
from recommender.engine.ranking import Events, Ranker, backtest
from tests.recommender.engine.ranking.shops import TODAY, circles, events, untagged


def test_the_backtest_finds_circles_that_only_behaviour_shows():
    report = json.loads(json.dumps(backtest(*circles(tagged=False)), allow_nan=False))
    blend, popular = (report["strategies"][name]["recall"] for name in ("blend", "popular"))
    assert (report["auto"], report["decided"]) == ("blend", True)
    assert popular["high"] < 0.3 < 0.9 < blend["low"] <= blend["mean"] <= blend["high"]


@pytest.mark.parametrize("size", [0, 1, 40])
def test_too_little_history_leaves_the_taste_graph(size):
    products, history = circles()
    report = json.loads(json.dumps(backtest(products, history[:size]), allow_nan=False))
    assert (report["auto"], report["decided"]) == ("taste-graph", False)


def test_nothing_after_the_split_changes_a_list(monkeypatch):
    products, history = circles(products=310)
    history = history[history.products < 300]
    past, future = history.split(0.8)
    lists, recommend = [], Ranker.recommend

    def record(self, known, members, *args):
        lists.append(recommend(self, known, np.arange(50), *args).rows)
        return recommend(self, known, members, *args)

    monkeypatch.setattr(Ranker, "recommend", record)
    backtest(products, history)
    # Afterwards everyone loves two products, one of them listed late, and old stock sells out.
    craze = np.append(past.products, np.where(np.arange(len(future)) % 2, 305, 7))
    listed = np.where(np.arange(310) == 305, TODAY - 10, np.nan)
    later = replace(products, listed=listed, offerable=np.arange(310) > 100)
    backtest(later, Events(history.members, craze, history.kinds, history.days))
    np.testing.assert_array_equal(lists[:5], lists[5:])
    assert np.max(lists) < 300


def test_the_figures_match_a_count_by_hand():
    before = [(fan, row, Kind.LIKED, 50) for fan in range(1, 6) for row in range(1, 7 - fan)]
    after = [(0, 2, Kind.LOVED), (0, 8, Kind.LOVED), (0, 0, Kind.LOVED), (0, 3, Kind.DISLIKED)]
    listed = np.where(np.arange(9) == 2, TODAY - 55, np.nan)
    history = events((0, 0, Kind.LIKED, 50), *before, *after, (0, 4, Kind.VIEWED))
    figures = backtest(untagged(9, listed=listed), history)["strategies"]["popular"]
    # Her list is 1 to 5. Product 8 was unknown at the split, and she already had product 0.
    assert figures["recall"]["mean"] == figures["by_history"]["1–2"]["mean"] == 0.5
    assert figures["ndcg"]["mean"] == pytest.approx(1 / np.log2(3) / (1 + 1 / np.log2(3)))
    assert figures["coverage"] == 5 / 6
    assert figures["dislike_rate"] == figures["new_products"]["mean"] == 1


def test_with_no_member_to_test_on_no_figure_is_given():
    before = [(fan, 1, Kind.LIKED, 50) for fan in range(1, 9)]
    history = events(*before, (0, 1, Kind.DISLIKED), (0, 2, Kind.LOVED), (0, 3, Kind.VIEWED))
    report = backtest(untagged(4), history)
    assert report["members"] == 0
    for own in report["strategies"].values():
        assert own["dislike_rate"] is own["coverage"] is own["variety"] is None
