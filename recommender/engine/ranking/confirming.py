"""Checks a choice of style space against the shop's history."""

from collections.abc import Mapping

import numpy as np

from recommender.engine.ranking import evaluation
from recommender.engine.ranking.behaviour import learn_behaviour
from recommender.engine.ranking.holdout import as_it_stood, liked_before, outcomes
from recommender.engine.ranking.inputs import Catalogue, Events
from recommender.engine.ranking.opinions import numbered
from recommender.engine.ranking.ranker import Ranker
from recommender.engine.ranking.strategies import Strategy

MEMBERS = 600


def confirm(
    catalogues: Mapping[int, Catalogue], events: Events, choice: int
) -> tuple[int, dict[int, float]]:
    """`choice`, unless the taste graph clearly does better with another; and each one's recall.

    It keeps to the events before the back-test's split, which would otherwise flatter it.
    """
    past, future = numbered(events).split(evaluation.SPLIT)[0].split(evaluation.SPLIT)
    wanted = outcomes(past, future)
    members = np.random.default_rng(0).permutation(np.array(list(wanted), np.int64))
    members = members[liked_before(past, members) > 0][:MEMBERS]
    if len(members) < evaluation.FEWEST_MEMBERS or len(catalogues) < 2:
        return choice, {}
    behaviour, recalls = learn_behaviour(past, len(catalogues[choice])), {}
    targets = [wanted[member] for member in members.tolist()]
    for name, catalogue in catalogues.items():
        ranker = Ranker(as_it_stood(catalogue, past), behaviour)
        lists = ranker.recommend(past, members, Strategy.TASTE_GRAPH, evaluation.TOP).rows
        recalls[name] = evaluation.accuracy(lists, targets)[0]
    leader = max(recalls, key=lambda name: recalls[name].mean())
    clearly = evaluation.interval(recalls[leader] - recalls[choice])["low"] > 0
    return leader if clearly else choice, {name: float(own.mean()) for name, own in recalls.items()}
