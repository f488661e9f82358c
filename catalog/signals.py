"""How the catalogue tells the other apps that it has changed."""

from django.dispatch import Signal

from stylespace.core import stamps

PRODUCTS, TAGS, TAXONOMY = "products", "tags", "taxonomy"

# Products' tags or categories differ. Sent inside the write's transaction.
changed = Signal()


def tags_changed() -> None:
    stamps.renew(TAGS)
    changed.send(sender=None)


def products_changed() -> None:
    """Anything about products other than their tags: status, stock, price, text."""
    stamps.renew(PRODUCTS)


def taxonomy_changed() -> None:
    stamps.renew(TAXONOMY)
    tags_changed()
