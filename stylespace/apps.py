"""The site as a Django app, so that it can hold commands and start Celery."""

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "stylespace"

    def ready(self) -> None:
        import stylespace.celery  # noqa: F401
