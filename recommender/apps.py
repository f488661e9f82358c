"""Registers the recommender's jobs, files and panel, and listens to the catalogue."""

from importlib import import_module

from django.apps import AppConfig
from django.core.signals import request_finished, request_started

SUBJECTS = ("looks", "boards", "comments", "experiments")  # Each has its own models and wiring.


class RecommenderConfig(AppConfig):
    name = "recommender"

    def import_models(self) -> None:
        super().import_models()
        for subject in (*SUBJECTS, "steering"):
            import_module(f"recommender.{subject}.models")

    def ready(self) -> None:
        from catalog import signals
        from recommender.boxes import boxes, drafting
        from recommender.candidates import files as candidate_files
        from recommender.candidates import outcomes, showings
        from recommender.members import comments
        from recommender.members import files as member_files
        from recommender.space import clusters, jobs, similar
        from stylespace.core import panels
        from stylespace.core.jobs import registry
        from stylespace.core.tables import kinds

        for job in (*jobs.ALL, drafting.JOB, boxes.JOB, outcomes.JOB):
            registry.register(job)
        signals.changed.connect(jobs.on_tags_changed)
        signals.products_saved.connect(jobs.on_products_saved)
        signals.photos_encoded.connect(jobs.on_photos_encoded)
        request_started.connect(showings.on_request_started)
        request_finished.connect(showings.on_request_finished)
        kinds.register(*member_files.KINDS, candidate_files.EXPORT, similar.EXPORT, clusters.EXPORT)
        kinds.register(comments.IMPORT, comments.EXPORT)
        panels.register(similar.PANEL)
        for subject in SUBJECTS:
            import_module(f"recommender.{subject}.wiring").ready()
