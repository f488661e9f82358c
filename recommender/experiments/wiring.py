"""Registers the job and panel for experiments."""

from recommender.experiments import reporting, views
from stylespace.core import panels
from stylespace.core.jobs import registry


def ready() -> None:
    registry.register(reporting.JOB)
    panels.register(views.PANEL)
