from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.history import HAD, Kind, read_history


def test_her_fifteen_latest_are_the_seeds():
    history = read_history((product, Kind.LIKED) for product in range(20))
    assert [product for product, _ in history.seeds] == list(range(19, 4, -1))


def test_a_change_of_mind_takes_a_seed_back():
    events = [(1, Kind.WISHLISTED), (1, Kind.UNWISHLISTED), (2, Kind.LOVED), (2, Kind.DISLIKED)]
    history = read_history([*events, (3, Kind.PURCHASED), (3, Kind.LIKED), (3, Kind.UNWISHLISTED)])
    assert history.seeds == [(3, Kind.PURCHASED)]
    assert history.barred == {2, 3}


def test_a_wish_leaves_the_list_once_she_has_had_it():
    assert read_history(
        [(1, Kind.WISHLISTED), (2, Kind.WISHLISTED), (1, Kind.RECEIVED)]
    ).wished == [2]


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from(Kind))))
def test_her_seeds_and_all_she_has_had_are_barred(events):
    history = read_history(events)
    assert {product for product, kind in events if kind in HAD} <= history.barred
    assert {product for product, _ in history.seeds} <= history.barred
