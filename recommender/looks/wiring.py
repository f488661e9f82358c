"""Registers the jobs, files and panels for looks."""

from typing import Any

from django.db.models.signals import post_save
from django.utils.module_loading import import_string

from catalog import signals
from recommender.looks import matches, outfits, panels
from recommender.looks.ready import LOOKS
from recommender.models import Stage
from recommender.space import jobs
from stylespace.core.jobs import registry
from stylespace.core.jobs.asking import want
from stylespace.core.panels import register
from stylespace.core.tables import kinds


def _build(progress: registry.Progress) -> str:
    return import_string("recommender.looks.building.build")(progress)


def _on_photos(**_: Any) -> None:
    want(LOOKS)


def _on_stage(instance: Stage, **_: Any) -> None:
    if instance.name in (jobs.STYLE, jobs.TEXT, jobs.BEHAVIOUR):
        want(LOOKS)


def ready() -> None:
    # Daily too, so that ready-made looks follow the stock.
    job = registry.JobKind(LOOKS, "What goes together", registry.LONG, _build, 5, 300, every=86_400)
    registry.register(job)
    signals.photos_encoded.connect(_on_photos)
    post_save.connect(_on_stage, Stage)
    for panel in panels.ALL:
        register(panel)
    kinds.register(outfits.IMPORT, outfits.EXPORT, matches.EXPORT)
