"""Shopify's product export, with its old or its new headings."""

import re
from collections import Counter, defaultdict
from contextlib import suppress

from catalog.files import lists
from catalog.files.products import own, records
from catalog.files.products.gathering import gather
from catalog.files.products.records import Fields, ProductRecord
from catalog.taxonomy import index
from stylespace.core.names import name_key, words
from stylespace.core.plurals import HAS, count_of
from stylespace.core.tables.table import BadCell, Layout, Row, Table

_METAFIELD = re.compile(
    r"(?:(.+?) ?[(（])?product\.metafields\.(?:shopify|custom)\.([\w -]+)[)）]?", re.IGNORECASE
)
_TAG = "tag: "
_STATUSES = own.STATUSES | {"unlisted": "draft"}
_PUBLISHED = dict.fromkeys(["true", "yes", "1"], "active") | dict.fromkeys(
    ["false", "no", "0"], "draft"
)
_VARIANT_FIELDS = ("option 1", "variant_sku", "price", "stock")


def _metafield(heading: str) -> str | None:
    """Shopify's and the shop's own metafields describe the piece; those of apps do not."""
    if not (found := _METAFIELD.fullmatch(heading)):
        return None
    name = found[1] or " ".join(words(found[2])).capitalize()
    return _TAG + name if name and records.option_field(name) != "size" else None


def _is_stocked(row: Row) -> bool:
    return row.has("stock") and row.raw("stock").lower() != "not stocked"


def _variant_of(row: Row) -> tuple[str, ...]:
    return tuple(map(row.raw, ("sku", "option 1", "option 2", "option 3")))


class _Reader:
    def __init__(self, table: Table) -> None:
        self.table = table
        # One row of a product has its title and option names. Sorting may have moved it down.
        self.heads: dict[str, Row] = {}
        for row in sorted(table.rows(), key=lambda row: not row.raw("title")):
            with suppress(BadCell):  # The proper reading reports it.
                self.heads.setdefault(row.name("sku"), row)
        # An inventory export has a row for each variant and location.
        self.units: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
        for row in table.rows() if table.has("location") else ():
            with suppress(BadCell):
                if _is_stocked(row) and (units := row.whole("stock")) is not None:
                    self.units[_variant_of(row)].setdefault(row.raw("location"), units)
        self.untracked: set[str] = set()
        self.no_type: set[str] = set()
        self.main_photos: dict[str, records.NamedPhoto] = {}
        self.disagreements: Counter[tuple[str, str]] = Counter()

    def read(self, row: Row, record: ProductRecord) -> None:
        head = self.heads[record.sku]
        record.partial = self.table.has("title") and not head.raw("title")
        if describes := row.number == head.number and not record.partial:
            self._product(row, record)
        if describes or any(row.raw(name) for name in _VARIANT_FIELDS):
            record.variants = [self._variant(row, record)]
        # A file trimmed down for an update, or an inventory export, may list only some variants.
        whole = all(map(self.table.has, ("option 1", "description", "price")))
        record.all_variants = whole and not record.partial
        record.photos = records.read_photos(row, "image", "variant image")
        if record.photos and row.raw("image") and row.raw("image position") == "1":
            self.main_photos[record.sku] = record.photos[0]

    def _product(self, row: Row, record: ProductRecord) -> None:
        record.fields = records.present(
            row, title=row.name, brand=row.name, description=lambda n: records.read_html(row, n)
        )
        record.fields["status"] = row.choice("status", _STATUSES) or row.choice(
            "published", _PUBLISHED
        )
        if self.table.has("category", "fallback category"):
            record.fields["category"] = self._category(row, record.sku)
        if self.table.has("keywords"):
            record.keywords = lists.read_commas(row, "keywords")
        for name in self.table.places:
            if name.startswith(_TAG):
                records.add_tag(record, name.removeprefix(_TAG), *self._metafield_values(row, name))

    def _category(self, row: Row, handle: str) -> str:
        own_type, standard = row.name("category"), records.leaf(row.name("fallback category"))
        if standard and not own_type:
            self.no_type.add(handle)
        elif standard and not {w.rstrip("s") for w in words(own_type)} & {
            w.rstrip("s") for w in words(standard)
        }:
            self.disagreements[own_type, standard] += 1
        return own_type or standard

    def _metafield_values(self, row: Row, name: str) -> list[str]:
        text = row.text(name)
        if len(text) > 200 or text.startswith(("{", "[", "gid:", "http")):  # Prose, JSON or a link.
            return []
        if ".metafields.shopify." in self.table.heading(name).lower():  # Handles: “rose-gold”.
            text = text.replace("-", " ")
        return lists.checked(name, re.split("[;\n]", text))

    def _variant(self, row: Row, record: ProductRecord) -> Fields:
        variant = records.present(row, price=lambda _: records.read_price(row))
        if _is_stocked(row):
            variant["stock"] = row.whole("stock")
        if self.units and len(locations := self.units[_variant_of(row)]) > 1:
            variant["stock"] = sum(locations.values())
            self.table.note("A variant's stock is the sum over its locations.")
        if self.table.has("tracker") and not row.raw("tracker"):
            variant["stock"] = None
            self.untracked.add(record.sku)
        if self.table.has("variant_sku"):
            # Shopify puts an apostrophe before digits, to keep spreadsheets off them.
            variant["sku"] = row.name("variant_sku").removeprefix("'")
        if self.table.has("option 1"):
            values = [row.name(f"option {n}") for n in "123"]
            names = [self.heads[record.sku].name(f"option {n} name") for n in "123"]
            if record.partial and values[0] and not names[0]:
                raise BadCell("option 1", "No row of this product says what the option is called.")
            options = zip(names, values, strict=True)
            variant |= records.sort_options(
                [o for o in options if name_key(o[1]) != "default title"]
            )
        return variant

    def note(self, products: list[ProductRecord]) -> None:
        categories = {product.fields.get("category") for product in products} - {"", None}
        used: dict[str, set[str]] = defaultdict(set)
        for product in products:
            for name in filter(product.tags.get, product.tags):
                used[name] |= {product.fields.get("category", "")} - {""}
        for product in products:  # Shopify offers “Watch display” for watches only.
            product.scopes = {
                n: used[n] for n in product.tags if len(used[n]) <= len(categories) / 4
            }
        if self.no_type:
            self.table.note(
                f"{count_of(len(self.no_type), 'product', HAS)} no Type, "
                "so Product Category is used."
            )
        for names in [*self.disagreements]:
            one, other = map(index.current().find_category, names)
            if one and one == other:  # They have been merged already.
                del self.disagreements[names]
        if self.disagreements:
            examples = "; ".join(
                f"{own_type} or {standard}: {count}"
                for (own_type, standard), count in self.disagreements.most_common(5)
            )
            self.table.note(
                "Type and Product Category disagree for "
                f"{count_of(self.disagreements.total(), 'product')} "
                f"({examples}). Type is used. Merge them under Categories; later imports keep that."
            )
        if self.untracked:
            active = sum(
                p.sku in self.untracked and p.fields.get("status") == "active" for p in products
            )
            self.table.note(
                f"Shopify does not track the stock of {count_of(len(self.untracked), 'product')} "
                f"({active:,} active). Such stock counts as available, whatever its quantity."
            )
        if self.table.has("tracker") and not self.table.has("stock"):
            self.table.note(
                "The file has no quantities, as when a shop has several locations. "
                "Import Shopify's inventory export as well."
            )
        if keywords := {name_key(name) for p in products for name in p.keywords or ()}:
            self.table.note(
                f"Free tags are kept as {count_of(len(keywords), 'searchable keyword')}. "
                "They become tags only if you map them under Keywords."
            )


def _read_all(table: Table) -> list[ProductRecord]:
    reader = _Reader(table)
    products = gather(table, lambda row: row.name("sku", required=True), reader.read)
    for product in products:
        if main := reader.main_photos.get(product.sku):  # Sorting may have moved it down, too.
            product.photos = [main, *(product.photos or ())]
    reader.note(products)
    return products


LAYOUT = Layout(
    "Shopify export",
    {
        "sku": "Handle|URL handle",
        "title": "Title",
        "description": "Body (HTML)|Description",
        "brand": "Vendor",
        "category": "Type|Custom Product Type",
        "fallback category": "Product Category|Standardized Product Type|Standard Product Type",
        "keywords": "Tags",
        "published": "Published|Published on online store",
        "status": "Status",
        **{f"option {n} name": f"Option{n} Name" for n in "123"},
        **{f"option {n}": f"Option{n} Value" for n in "123"},
        "variant_sku": "Variant SKU|SKU",
        "tracker": "Variant Inventory Tracker|Inventory tracker",
        "stock": "Variant Inventory Qty|Inventory quantity|On hand (current)|On hand|Available",
        "location": "Location",
        "price": "Variant Price|Price",
        "image": "Image Src|Product image URL",
        "image position": "Image Position",
        "variant image": "Variant Image|Variant image URL",
    },
    ["sku"],
    _read_all,
    marks=["sku"],
    open_column=_metafield,
)
