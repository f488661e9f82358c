"""Addresses of the catalogue's pages."""

from django.urls import path

from catalog.views import duplicates, grid, photos, product, tidying

urlpatterns = [
    path("catalogue/", grid.grid, name="products"),
    path("catalogue/change/", grid.change_many, name="change-products"),
    path("catalogue/new/", product.edit, name="add-product"),
    path("catalogue/<int:pk>/", product.detail, name="product"),
    path("catalogue/<int:pk>/edit/", product.edit, name="edit-product"),
    path("catalogue/<int:pk>/photos/", photos.upload, name="upload-photos"),
    path("catalogue/photos/", photos.overview, name="photos"),
    path("catalogue/photos/<int:pk>/", photos.change, name="change-photo"),
    path("catalogue/categories/", tidying.category_list, name="categories"),
    path("catalogue/categories/<int:pk>/", tidying.rename_category, name="rename-category"),
    path("catalogue/keywords/", tidying.keyword_list, name="keywords"),
    path("catalogue/duplicates/", duplicates.pair_list, name="duplicates"),
    path("catalogue/duplicates/<int:pk>/", duplicates.decide, name="decide-duplicate"),
    path("photos/<slug:size>/<slug:digest>.webp", photos.serve, name="photo"),
    path("changes/", tidying.change_log, name="changes"),
    path("changes/<int:pk>/undo/", tidying.undo, name="undo-change"),
]
