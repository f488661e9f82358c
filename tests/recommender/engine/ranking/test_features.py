import numpy as np
import pytest

from recommender.engine.history import Kind
from recommender.engine.ranking import Events, features
from recommender.engine.ranking.behaviour import Behaviour
from recommender.engine.ranking.profiles import Profiles


def test_echoes_count_her_pieces_in_the_same_words_and_ignore_padding() -> None:
    text = np.eye(3, dtype=np.float32)[[0, 1, 0, 1, 2]]
    events = Events(np.array([0, 0, 1]), np.array([0, 1, 0]), np.full(3, Kind.LIKED), np.zeros(3))
    profiles = Profiles(events, 3, Behaviour(None, len(text)))
    for column in features._echoes(text, profiles, np.tile([2, 3, 4], (3, 1))):
        shares = np.exp(column) - np.exp(column.min())
        assert shares == pytest.approx(np.array([[0.5, 0.5, 0], [1, 0, 0], [0, 0, 0]]), abs=1e-5)


def test_products_without_a_brand_are_not_one_brand() -> None:
    shares = features._usual_shares(np.array([0, 7, 7, 0, 3]), np.full(5, 0.2))
    assert shares == pytest.approx([0, 0.4, 0.4, 0, 0.2])
