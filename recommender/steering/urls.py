"""Addresses for a request note's chips."""

from django.urls import path

from recommender.steering import views
from stylespace.core.api.routing import route

urlpatterns = [
    path("members/<int:pk>/request/", views.toggle, name="toggle-chip"),
    route("api/v1/members/<path:member>/request/", get=views.understood, post=views.change),
]
