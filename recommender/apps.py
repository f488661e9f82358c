"""Registers the recommender's jobs, files and panel, and listens to the catalogue."""

from django.apps import AppConfig


class RecommenderConfig(AppConfig):
    name = "recommender"

    def ready(self) -> None:
        from catalog.signals import changed
        from recommender.candidates import files as candidate_files
        from recommender.members import files as member_files
        from recommender.space import building, similar
        from stylespace.core import panels
        from stylespace.core.jobs import registry
        from stylespace.core.tables import kinds

        registry.register(building.STYLE_JOB)
        registry.register(building.POPULARITY_JOB)
        changed.connect(building.on_catalog_changed)
        kinds.register(*member_files.KINDS, candidate_files.EXPORT, similar.EXPORT)
        panels.register(similar.PANEL)
