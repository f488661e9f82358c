"""Addresses of the pages and API for experiments."""

from django.urls import include, path

from recommender.experiments import api, views
from stylespace.core.api.routing import route

_API = [
    route("", get=api.experiments, post=api.start),
    route("analysis/", post=api.analyse),
    route("<int:pk>/", get=api.experiment),
    route("<int:pk>/end/", post=api.end),
    route("<int:pk>/members/", get=api.members),
    route("<int:pk>/report/", get=api.report, post=api.update),
]
_PAGES = [
    path("", views.every, name="experiments"),
    path("new/", views.start, name="start-experiment"),
    path("files/", views.from_files, name="experiment-files"),
    path("<int:pk>/", views.one, name="experiment"),
    path("<int:pk>/end/", views.end, name="end-experiment"),
    path("<int:pk>/members/", views.members, name="experiment-members"),
]
urlpatterns = [
    path("insights/experiments/", include(_PAGES)),
    path("api/v1/experiments/", include(_API)),
]
