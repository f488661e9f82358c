"""Registers the model, file and panels for comments. Its jobs stand among the snapshot's."""

from django.db.models.signals import post_delete

from recommender.comments import jobs, reports, views
from recommender.models import Comment
from stylespace.core import panels, pretrained
from stylespace.core.tables import kinds


def ready() -> None:
    pretrained.register(jobs.MODEL)
    kinds.register(reports.EXPORT)
    for panel in views.PANELS:
        panels.register(panel)
    post_delete.connect(jobs.on_comment_deleted, Comment)
