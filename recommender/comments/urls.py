"""Addresses of the pages and API for comments."""

from django.urls import include, path

from recommender.comments import api, views
from stylespace.core.api.routing import route

_API = [
    route("themes/", get=api.themes, post=api.find_themes),
    route("themes/summary/", get=api.themes_summary),
    route("themes/moving/", get=api.moving_requests),
    route("themes/<int:pk>/", get=api.theme, patch=api.change_theme),
    route("products/<path:sku>/themes/", get=api.product_themes),
    route("members/<path:member>/themes/", get=api.member_themes),
]
urlpatterns = [
    path("insights/", views.feedback, name="themes"),
    path("insights/requests/", views.requests, name="requests"),
    path("insights/requests/stock.csv", views.stock, name="requested-stock"),
    path("insights/themes/find/", views.find_again, name="find-themes"),
    path("insights/themes/<int:pk>/", views.theme, name="theme"),
    path("insights/themes/<int:pk>/change/", views.change, name="change-theme"),
    path("api/v1/", include(_API)),
]
