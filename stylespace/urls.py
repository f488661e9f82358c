"""Every address of the site."""

from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from stylespace import home
from stylespace.core.api import HasRole
from stylespace.core.models import Role


class Schema(SpectacularAPIView):
    permission_classes = [HasRole]
    roles = Role.values


urlpatterns = [
    path("", home.home, name="home"),
    path("api/v1/schema/", Schema.as_view()),
    path("", include("stylespace.core.urls")),
    path("", include("recommender.urls")),
    path("", include("catalog.urls")),
    path("", include("tagging.urls")),
]
