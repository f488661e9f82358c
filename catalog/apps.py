"""Registers the catalogue's jobs and kinds of file."""

from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        from catalog import photos, tags
        from catalog.files import photo_zip, products, tag_export, taxonomy
        from catalog.vision import encoding
        from stylespace.core import pretrained
        from stylespace.core.jobs import registry
        from stylespace.core.tables import kinds

        registry.register(tags.JOB)
        registry.register(photos.JOB)
        registry.register(encoding.JOB)
        pretrained.register(encoding.MODEL)
        kinds.register(products.IMPORT, photo_zip.IMPORT, taxonomy.IMPORT)
        kinds.register(products.EXPORT, taxonomy.EXPORT, tag_export.EXPORT)
