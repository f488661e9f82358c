import numpy as np
import pytest

from recommender.engine.history import Kind
from recommender.engine.ranking import Ranker, Reason
from tests.recommender.engine.ranking.shops import TODAY, catalogue, events, ranker, untagged


def first(lists):
    return lists.rows[0, 0], lists.reasons[0, 0], lists.seeds[0, 0], lists.reactions[0, 0]


def arc(size):
    """Products along a quarter circle in style, all sharing one tag."""
    angles = np.linspace(0, np.pi / 2, size)
    return catalogue([[0]] * size, style=np.float32([np.cos(angles), np.sin(angles)]).T)


@pytest.mark.parametrize("others", [[[]] * 58, [[2 + row % 5, 7 + row % 7] for row in range(58)]])
def test_the_taste_graph_puts_the_twin_of_a_loved_piece_first(others):
    products = catalogue([[0, 1], *others, [0, 1]], text=np.ones((60, 1), np.float32))
    history = events((0, 0, Kind.LOVED), *[(fan, 5, Kind.PURCHASED) for fan in range(1, 9)])
    lists = ranker(products, history).recommend(history, [0], "taste-graph")
    assert first(lists) == (59, Reason.SIMILAR_TAGS, 0, Kind.LOVED)


def test_words_stand_in_for_missing_tags():
    products = untagged(20, text=np.tile(np.eye(10, dtype=np.float32), (2, 1)))
    lists = Ranker(products).recommend(events((0, 3, Kind.LIKED)), [0], "taste-graph")
    assert first(lists) == (13, Reason.SIMILAR_TEXT, 3, Kind.LIKED)


def test_a_dislike_pushes_its_neighbours_down():
    history = events((0, 10, Kind.LOVED), (0, 7, Kind.DISLIKED))
    assert (Ranker(arc(21)).recommend(history, [0], "taste-graph", 2).rows > 10).all()


def test_a_purchase_leads_further_away_than_a_love():
    history = events((0, 0, Kind.LOVED), (1, 0, Kind.PURCHASED))
    loved, bought = Ranker(arc(21)).recommend(history, [0, 1], "taste-graph").rows[:, 0]
    assert loved < bought


def test_adventure_fetches_further_neighbours():
    shop, history = Ranker(arc(40)), events((0, 0, Kind.LOVED))
    tops = [shop.recommend(history, [0], "taste-graph", 1, at).rows[0, 0] for at in (0, 0.5, 1)]
    assert tops[0] < tops[1] < tops[2]


def test_co_occurrence_follows_what_the_same_members_viewed():
    pairs = [(member, row, Kind.VIEWED) for member in range(1, 6) for row in (3, 8)]
    history = events(*pairs, *[(fan, 5, Kind.LOVED) for fan in range(10, 30)])
    lists = ranker(untagged(20), history).recommend(
        events((0, 3, Kind.WISHLISTED)), [0], "co-occurrence"
    )
    assert first(lists) == (8, Reason.SAME_MEMBERS, 3, Kind.WISHLISTED)
    assert (lists.rows[0, 1], lists.reasons[0, 1]) == (5, Reason.POPULAR)


def test_the_walk_favours_what_several_seeds_reach():
    paths = [(0, 5), (1, 5), (0, 6), (0, 6), (1, 7), (1, 8)]
    history = events(*[(at, row, Kind.LIKED) for at, path in enumerate(paths) for row in path])
    hers = events((99, 0, Kind.LIKED), (99, 1, Kind.LIKED))
    lists = ranker(untagged(20), history).recommend(hers, [99], "random-walk")
    assert first(lists)[:2] == (5, Reason.SEVERAL_SEEDS)
    assert (lists.rows[0, 1], lists.reasons[0, 1]) == (6, Reason.SAME_MEMBERS)


def test_popularity_fades_from_the_latest_event():
    old = [(fan, 1, Kind.LOVED, 5_400) for fan in range(30)]
    history = events(*old, *[(fan, 2, Kind.LOVED, 5_000) for fan in range(10)])
    lists = ranker(untagged(9), history).recommend(events(), ["newcomer"], "popular")
    assert first(lists) == (2, Reason.POPULAR, -1, 0)


def test_a_sudden_favourite_is_trending_and_a_steady_one_is_not():
    steady = [(fan, 1, Kind.LOVED, fan) for fan in range(300)]
    history = events(*steady, *[(fan, 2, Kind.LOVED) for fan in range(8)])
    lists = ranker(untagged(9), history).recommend(events(), [999], "popular", 2)
    assert lists.reasons.tolist() == [[Reason.POPULAR, Reason.TRENDING]]


def test_an_undone_wish_and_a_later_dislike_make_nothing_popular():
    undone = [(0, 1, Kind.WISHLISTED), (0, 1, Kind.UNWISHLISTED)]
    history = events(*undone, (0, 2, Kind.LOVED), (0, 2, Kind.DISLIKED))
    assert not ranker(untagged(9), history).recommend(events(), [1], "popular").reasons.any()


def test_a_few_places_go_to_products_listed_lately_and_not_to_those_without_history():
    listed = np.full(400, np.nan)
    listed[380:390], listed[390:] = TODAY - 90, TODAY - 3
    history = events(*[(fan, row, Kind.LIKED) for fan in range(3) for row in range(300)])
    lists = ranker(untagged(400, listed=listed), history).recommend(events(), [9], "popular")
    assert (lists.rows >= 300).sum() == 4
    assert ((lists.rows >= 390) == (lists.reasons == Reason.NEW)).all()


def test_hundreds_of_twins_do_not_come_in_a_run():
    products = catalogue([[0, 1]] * 400 + [[2 + row % 40, 42 + row % 3] for row in range(100)])
    twins = Ranker(products).recommend(events((0, 0, Kind.LOVED)), [0], "taste-graph").rows[0] < 400
    assert twins[0]
    assert not (twins[:-2] & twins[1:-1] & twins[2:]).any()
