"""Learning draws samples by row, so it is given an order that owes nothing to a database's ids."""

from dataclasses import fields

import numpy as np

from recommender.engine.ranking.behaviour import learn_behaviour
from recommender.engine.ranking.inputs import Arrays, Catalogue, Events


def _events(catalogue: Catalogue, events: Events) -> Events:
    """Products by their lots, and members by their first events."""
    _, firsts, members = np.unique(events.members, return_index=True, return_inverse=True)
    return Events(firsts[members], _places(catalogue)[events.products], events.kinds, events.days)


def renumbered(catalogue: Catalogue, events: Events) -> tuple[Catalogue, Events]:
    rows = {
        name: column[catalogue.order]
        for name in (field.name for field in fields(catalogue) if field.name != "mentions")
        if (column := getattr(catalogue, name)) is not None
    }
    said = catalogue.mentions._replace(products=_places(catalogue)[catalogue.mentions.products])
    return Catalogue(**rows, mentions=said), _events(catalogue, events)


def behaviour_by_row(catalogue: Catalogue, events: Events) -> Arrays:
    """Learned in that order, and put back into the catalogue's own."""
    return learn_behaviour(_events(catalogue, events), len(catalogue.order) + 1, _places(catalogue))


def _places(catalogue: Catalogue) -> np.ndarray:
    """Rows without a product share one place, after the last."""
    places = np.full(len(catalogue), len(catalogue.order))
    places[catalogue.order] = np.arange(len(catalogue.order))
    return places
