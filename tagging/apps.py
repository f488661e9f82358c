"""Registers tagging's jobs, files and panel, and listens to the catalogue."""

from django.apps import AppConfig


class TaggingConfig(AppConfig):
    name = "tagging"

    def ready(self) -> None:
        from catalog import signals
        from stylespace.core import panels, pretrained
        from stylespace.core.jobs import registry
        from stylespace.core.tables import kinds
        from tagging import files, refitting
        from tagging.queue import planning
        from tagging.reports import agreement, stored
        from tagging.suggestions import guesses, naming, showing
        from tagging.views import panel, suggestions

        for job in (planning.JOB, refitting.JOB, stored.JOB, guesses.JOB, naming.JOB):
            registry.register(job)
        pretrained.register(naming.MODEL)
        kinds.register(files.IMPORT, files.EXPORT, agreement.EXPORT, showing.EXPORT)
        panels.register(panel.PANEL)
        panels.register(suggestions.PANEL)
        for signal in (signals.changed, signals.products_saved, signals.photos_encoded):
            signal.connect(guesses.ask)
        signals.products_saved.connect(planning.on_products_saved)
        signals.products_saved.connect(stored.ask)
        signals.taxonomy_edited.connect(planning.ask)
        signals.taxonomy_edited.connect(refitting.on_taxonomy_edited)
