"""Registers the recommender's jobs, files and panel, and listens to the catalogue."""

from django.apps import AppConfig


class RecommenderConfig(AppConfig):
    name = "recommender"

    def ready(self) -> None:
        from catalog import signals
        from recommender.boxes import boxes, suggesting
        from recommender.candidates import files as candidate_files
        from recommender.candidates import outcomes
        from recommender.members import comments
        from recommender.members import files as member_files
        from recommender.space import clusters, jobs, similar
        from stylespace.core import panels
        from stylespace.core.jobs import registry
        from stylespace.core.tables import kinds

        for job in (*jobs.ALL, suggesting.JOB, boxes.JOB, outcomes.JOB):
            registry.register(job)
        signals.changed.connect(jobs.on_tags_changed)
        signals.products_saved.connect(jobs.on_products_saved)
        kinds.register(*member_files.KINDS, candidate_files.EXPORT, similar.EXPORT, clusters.EXPORT)
        kinds.register(comments.IMPORT, comments.EXPORT)
        panels.register(similar.PANEL)
