"""Registers the job, model and panel for boards."""

from django.db.models.signals import post_delete

from catalog import signals
from recommender.boards import photos, reading, views
from recommender.boards.models import BoardPhoto
from stylespace.core import panels, pretrained
from stylespace.core.jobs import registry


def ready() -> None:
    registry.register(reading.JOB)
    pretrained.register(reading.DETECTOR)
    panels.register(views.PANEL)
    post_delete.connect(photos.on_photo_deleted, BoardPhoto)
    signals.photos_encoded.connect(reading.on_catalogue_changed)
    signals.products_saved.connect(reading.on_catalogue_changed)
