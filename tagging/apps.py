"""Registers tagging's jobs, files and panel, and listens to the catalogue."""

from django.apps import AppConfig


class TaggingConfig(AppConfig):
    name = "tagging"

    def ready(self) -> None:
        from catalog import signals
        from stylespace.core import panels
        from stylespace.core.jobs import registry
        from stylespace.core.tables import kinds
        from tagging import files, refitting
        from tagging.queue import planning
        from tagging.reports import agreement, stored
        from tagging.views import panel

        for job in (planning.JOB, refitting.JOB, stored.JOB):
            registry.register(job)
        kinds.register(files.IMPORT, files.EXPORT, agreement.EXPORT)
        panels.register(panel.PANEL)
        signals.products_saved.connect(planning.on_products_saved)
        signals.products_saved.connect(stored.ask)
        signals.taxonomy_edited.connect(planning.ask)
        signals.taxonomy_edited.connect(refitting.on_taxonomy_edited)
