"""Registers the jobs, files and panels for looks."""

from recommender.looks import files, matches, panels
from recommender.looks.ready import LOOKS
from stylespace.core.jobs import registry
from stylespace.core.panels import register
from stylespace.core.tables import kinds


def ready() -> None:
    build = registry.lazily("recommender.looks.building.build")
    # Daily too, so that ready-made looks follow the stock.
    job = registry.JobKind(LOOKS, "What goes together", registry.LONG, build, 5, 300, every=86_400)
    registry.register(job)
    for panel in panels.ALL:
        register(panel)
    kinds.register(files.IMPORT, files.EXPORT, matches.EXPORT)
