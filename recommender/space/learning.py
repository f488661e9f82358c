"""The stages that are learned from the shop's history. None holds up the style space."""

from dataclasses import asdict, replace
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from recommender.engine import components, style
from recommender.engine.history import Kind
from recommender.engine.ranking import evaluation
from recommender.engine.ranking.blend import learn_blend
from recommender.engine.ranking.confirming import confirm
from recommender.engine.ranking.inputs import Events
from recommender.engine.ranking.renumbering import behaviour_by_row, renumbered
from recommender.members import events as member_events
from recommender.models import Event, Stage
from recommender.space import jobs, snapshot, stages, tuning
from recommender.space.snapshot import Snapshot
from stylespace.core.jobs.asking import want
from stylespace.core.plurals import count_of

DRIFT = 0.03
FRESH = timedelta(days=1)
UNCHANGED = "Too little has changed to learn it again."


def _inputs(space: Snapshot) -> dict[str, Any]:
    tags, words = space.catalogue.tags, space.catalogue.text.any(axis=1)
    counts = [Event.objects.count(), tags.nnz, tags.shape[1], int(words.sum())]
    tuned = tuning.current()
    return {"counts": counts, "settings": [tuned.weights, tuned.components]}


def _blend_inputs() -> dict[str, Any]:
    space = snapshot.current()
    inputs = _inputs(space)
    inputs["settings"] += sorted(space.catalogue.mentions.commonest().tolist())
    return inputs


def _still_good(name: str, inputs: dict[str, Any]) -> bool:
    """These take up to minutes, so a day's small changes wait."""
    before = stages.figures(name).get("inputs")
    recent = Stage.objects.filter(name=name, built_at__gt=timezone.now() - FRESH).exists()
    if not (before and recent) or before["settings"] != inputs["settings"]:
        return False
    return bool(np.allclose(inputs["counts"], before["counts"], rtol=DRIFT, atol=0))


def _history() -> tuple[Events, Snapshot]:
    """The events first, so that the snapshot knows every product that they name."""
    return member_events.as_arrays(Event.objects.all()), snapshot.current()


def behaviour() -> str:
    events, space = _history()
    size = len(space.catalogue)
    views = np.bincount(events.products[events.kinds == Kind.VIEWED], minlength=size)
    later = (jobs.COMPONENTS, jobs.BLEND, jobs.BACKTEST, jobs.LOOKS)
    stages.publish(
        jobs.BEHAVIOUR, {}, later, views=views, **behaviour_by_row(space.catalogue, events)
    )
    return f"{count_of(len(events), 'event')}."


def dimensions() -> str:
    if _still_good(jobs.COMPONENTS, inputs := _inputs(snapshot.current())):
        return UNCHANGED
    events, space = _history()
    catalogue, events = renumbered(space.catalogue, events)
    tags, before = catalogue.tags, tuning.components()
    curve = components.curve(tags, space.weights)
    lower, chosen = components.lower_bound(curve), components.choose(curve)
    tried = sorted({lower, chosen, *(point.components for point in curve[-1:])}) if curve else []
    catalogues = {n: replace(catalogue, style=style.place(tags, space.weights, n)) for n in tried}
    chosen, recalls = confirm(catalogues, events, chosen)
    points = [asdict(point) | {"recall": recalls.get(point.components)} for point in curve]
    figures = {
        "inputs": inputs,
        "curve": points,
        "lower": lower,
        "chosen": chosen if curve else None,
    }
    with transaction.atomic():  # After a crash between the two, nothing would seem to be owed.
        stages.publish(jobs.COMPONENTS, figures)
        if tuning.components() != before:
            want(jobs.STYLE)
    return f"{count_of(chosen, 'dimension')}." if curve else "The products' tags do not differ yet."


def blend() -> str:
    if _still_good(jobs.BLEND, inputs := _blend_inputs()):
        return UNCHANGED
    events, space = _history()
    learned = learn_blend(*renumbered(space.catalogue, events))
    stages.publish(jobs.BLEND, {"inputs": inputs}, **learned)
    return (
        f"Learned from {count_of(len(events), 'event')}." if learned else "Too little history yet."
    )


def backtest() -> str:
    inputs = _blend_inputs()
    if not stages.figures(jobs.BACKTEST).get("outdated") and _still_good(jobs.BACKTEST, inputs):
        return UNCHANGED
    events, space = _history()
    report = evaluation.backtest(*renumbered(space.catalogue, events))
    stages.publish(jobs.BACKTEST, report | {"inputs": inputs})
    return f"“auto” is {report['auto']}, on {count_of(report['members'], 'member')}."
