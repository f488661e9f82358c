"""Every address of the site."""

from django.urls import include, path

from stylespace import home

urlpatterns = [
    path("api/v1/", include("tagging.api.urls")),  # First, since it is the busiest.
    path("", home.home, name="home"),
    path("", include("stylespace.core.urls")),
    path("", include("recommender.urls")),
    path("", include("catalog.urls")),
    path("", include("tagging.urls")),
    path("api/v1/", include("stylespace.core.api.urls")),
    path("api/v1/", include("recommender.api.space_urls")),
    # Last, because a SKU may hold slashes: `products/SKU/` would take the others' addresses.
    path("api/v1/", include("catalog.api.urls")),
]
