"""Addresses of the recommender's pages and API."""

from django.urls import path

from recommender.api import lists as api
from recommender.members import views as members
from recommender.views import space, tuning

urlpatterns = [
    path("members/", members.index, name="members"),
    path("members/<int:pk>/", members.member, name="member"),
    path("space/", space.style_map, name="map"),
    path("space/tiles/<int:pk>/", space.tile),
    path("space/clusters/", space.cluster_list, name="clusters"),
    path("space/dimensions/", tuning.dimensions, name="dimensions"),
    path("space/rules/", tuning.rule_list, name="rules"),
    path("space/rules/new/", tuning.edit_rule, name="add-rule"),
    path("space/rules/<int:pk>/", tuning.edit_rule, name="edit-rule"),
    path("space/evaluation/", tuning.evaluation_page, name="evaluation"),
    path("api/v1/members/<path:member>/recommendations/", api.Recommendations.as_view()),
    path("api/v1/products/<path:sku>/similar/", api.SimilarProducts.as_view()),
]
