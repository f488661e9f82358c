"""Addresses of the pages and API for boards."""

from django.urls import include, path

from recommender.boards import api, views
from stylespace.core.api.routing import route

_API = [
    route("members/<path:member>/board/", get=api.every, post=api.add),
    route("members/<path:member>/board/matches/", get=api.matches),
    route("members/<path:member>/board/looks/", get=api.looks),
    route("boards/photos/<int:pk>/", get=api.one, delete=api.remove),
    route("boards/photos/<int:pk>/picture/", get=api.picture),
    route("boards/photos/<int:pk>/pieces/", post=api.draw),
    route("boards/pieces/<int:pk>/", patch=api.confirm, delete=api.remove_piece),
]
urlpatterns = [
    path("members/<int:pk>/board/", views.board, name="board"),
    path("members/photos/<int:pk>/", views.editor, name="board-photo"),
    path("members/photos/<int:pk>/picture/", views.picture, name="board-picture"),
    path("members/photos/<int:pk>/remove/", views.remove, name="remove-board-photo"),
    path("api/v1/", include(_API)),
]
