"""How the catalogue tells the other apps that it has changed."""

from collections.abc import Collection, Sequence

from django.dispatch import Signal

from stylespace.core import stamps

PRODUCTS, STOCK, TAGS, TAXONOMY = "products", "stock", "tags", "taxonomy"
ENCODINGS = "encodings"

# Each is sent inside the write's transaction.
changed = Signal()  # Products' tags or categories differ.
products_saved = Signal()  # `products` were added or edited.
taxonomy_edited = Signal()  # Answers to `attributes` may now mean something else.
photos_encoded = Signal()  # `vision.encoded.current()` differs, and no photo is left waiting.
encoding_skipped = Signal()  # Main photos may have changed, but there is no model to encode them.


def tags_changed(products: Collection[int] = ()) -> None:
    stamps.renew(TAGS, products)
    changed.send(None)


def products_changed(products: Sequence[int] = ()) -> None:
    stamps.renew(PRODUCTS, products)
    stamps.renew(STOCK, products)
    if products:
        products_saved.send(None, products=products)


def encodings_changed() -> None:
    stamps.renew(ENCODINGS)
    photos_encoded.send(None)


def taxonomy_changed(attributes: Sequence[int] = ()) -> None:
    stamps.renew(TAXONOMY)
    taxonomy_edited.send(None, attributes=attributes)
    tags_changed()
