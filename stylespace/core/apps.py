"""Registers the core's own jobs."""

from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "stylespace.core"

    def ready(self) -> None:
        from stylespace.core import memory
        from stylespace.core.audit import requests  # noqa: F401  For its receivers.
        from stylespace.core.jobs import registry, tidying
        from stylespace.core.tables import importing

        memory.share_heaps()
        registry.register(importing.JOB)
        registry.register(tidying.JOB)
