"""The `products` file: our own form, Shopify, WooCommerce and Google Merchant."""

from catalog.files.products import comparing, exporting, google, own, photos, shopify, woocommerce
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, ImportKind

IMPORT = ImportKind(
    "products",
    "a Shopify or WooCommerce export, a Google Merchant feed, or your own CSV or xlsx",
    [own.LAYOUT, shopify.LAYOUT, woocommerce.LAYOUT, google.LAYOUT],
    comparing.apply,
    chunk=500,
    unpack=google.unpack,
    prepare=photos.store,
)
EXPORT = ExportKind(
    "products",
    "every product, with a row for each variant",
    exporting.HEADER,
    exporting.rows,
    listed="sku",
    roles=[Role.STYLIST],
)
