"""Ranking products for members: five strategies behind one interface, and their back-test."""

from recommender.engine.ranking.behaviour import learn_behaviour
from recommender.engine.ranking.blend import learn_blend
from recommender.engine.ranking.evaluation import backtest
from recommender.engine.ranking.inputs import Arrays, Catalogue, Events
from recommender.engine.ranking.ranker import Lists, Ranker
from recommender.engine.ranking.reasons import Reason
from recommender.engine.ranking.strategies import Strategy

__all__ = [
    "Arrays",
    "Catalogue",
    "Events",
    "Lists",
    "Ranker",
    "Reason",
    "Strategy",
    "backtest",
    "learn_behaviour",
    "learn_blend",
]
