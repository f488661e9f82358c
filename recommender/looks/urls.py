"""Addresses of the pages and API for looks."""

from django.urls import include, path

from recommender.looks import api, views
from stylespace.core.api.routing import route

_API = [
    route("products/<path:sku>/complements/", get=api.complements),
    route("looks/", get=api.ready_made_looks),
    route("looks/report/", get=api.complement_report),
    route("outfits/", get=api.outfit_list, post=api.add_outfit),
    route("outfits/<int:pk>/", patch=api.edit_outfit),
    route("comparisons/", get=api.next_comparison, post=api.answer_comparison),
    route("comparisons/last/", delete=api.take_back_comparison),
]
urlpatterns = [
    path("desk/looks/", views.looks, name="looks"),
    path("desk/looks/compare/", views.compare, name="compare"),
    path("desk/looks/report/", views.accuracy, name="looks-report"),
    path("desk/outfits/", views.outfit_list, name="outfits"),
    path("desk/outfits/new/", views.edit_outfit, name="add-outfit"),
    path("desk/outfits/<int:pk>/", views.edit_outfit, name="edit-outfit"),
    path("desk/outfits/<int:pk>/remove/", views.remove_outfit, name="remove-outfit"),
    path("api/v1/", include(_API)),
]
