"""Addresses of the recommender's pages and API."""

from django.urls import path

from recommender import api
from recommender.members import views as members

urlpatterns = [
    path("members/", members.index, name="members"),
    path("members/<int:pk>/", members.member, name="member"),
    path("api/v1/members/<path:member>/recommendations/", api.Recommendations.as_view()),
    path("api/v1/products/<path:sku>/similar/", api.SimilarProducts.as_view()),
]
