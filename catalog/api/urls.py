"""Addresses of the catalogue's API."""

from catalog.api import duplicates, photos, products, storefront, tidying
from stylespace.core.api.routing import route

urlpatterns = [
    route("products/", get=products.grid, post=products.create),
    route("products/<path:sku>/photos/", post=photos.add),
    route("products/<path:sku>/", get=products.detail, patch=products.edit),
    route("catalogue/facets/", get=products.facet_list),
    route("catalogue/status/", post=products.set_status),
    route("catalogue/category/", post=products.set_category),
    route("storefront/products/", post=storefront.products),
    route("storefront/stock/", post=storefront.stock),
    route("photos/", get=photos.every),
    route("photos/fetch/", post=photos.fetch_again),
    route("photos/<int:pk>/", delete=photos.remove),
    route("photos/<int:pk>/main/", post=photos.make_main),
    route("photos/<slug:size>/<slug:digest>.webp", get=photos.picture),
    route("categories/", get=tidying.category_list),
    route("categories/merge/", post=tidying.merge_categories),
    route("categories/<int:pk>/", put=tidying.rename_category),
    route("keywords/", get=tidying.keyword_list),
    route("keywords/map/", post=tidying.map_keywords),
    route("keywords/unmap/", post=tidying.unmap_keywords),
    route("duplicates/", get=duplicates.pair_list),
    route("duplicates/<int:pk>/", put=duplicates.dismiss),
    route("duplicates/<int:pk>/archive/", post=duplicates.archive),
    route("changes/", get=tidying.change_log),
    route("changes/<int:pk>/undo/", post=tidying.undo),
]
