"""Registers the catalogue's jobs and kinds of file."""

from importlib import import_module

from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "catalog"

    def import_models(self) -> None:
        super().import_models()
        import_module("catalog.duplicates.models")

    def ready(self) -> None:
        from catalog import photos, signals, tags
        from catalog.duplicates import reviewing
        from catalog.files import categories, keywords, photo_zip, products, tag_export, taxonomy
        from catalog.vision import encoding
        from stylespace.core import panels, pretrained
        from stylespace.core.jobs import registry
        from stylespace.core.tables import kinds

        registry.register(tags.JOB)
        registry.register(photos.JOB)
        registry.register(encoding.JOB)
        registry.register(reviewing.JOB)
        for signal in (signals.products_saved, signals.photos_encoded, signals.encoding_skipped):
            signal.connect(reviewing.on_change)
        panels.register(reviewing.PANEL)
        pretrained.register(encoding.MODEL)
        kinds.CHECKED_AGAINST += [signals.PRODUCTS, signals.STOCK, signals.TAXONOMY]
        kinds.register(products.IMPORT, products.EXPORT, photo_zip.IMPORT)
        for file in (taxonomy, categories, keywords):
            kinds.register(file.IMPORT, file.EXPORT)
        kinds.register(tag_export.EXPORT, reviewing.EXPORT)
