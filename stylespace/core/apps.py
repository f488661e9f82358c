"""Registers the core's own job."""

from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "stylespace.core"

    def ready(self) -> None:
        from stylespace.core.jobs import registry
        from stylespace.core.tables import importing

        registry.register(importing.JOB)
