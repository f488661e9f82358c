"""Addresses of the recommender's pages and API."""

from django.urls import include, path

from recommender.views import boxes, desk, members, outcomes, space, tuning

urlpatterns = [
    # First, because a code may hold slashes: `members/CODE/` would take their addresses.
    path("", include("recommender.looks.urls")),
    path("", include("recommender.boards.urls")),
    path("", include("recommender.comments.urls")),
    path("", include("recommender.steering.urls")),
    path("", include("recommender.experiments.urls")),
    path("desk/", desk.queue, name="desk"),
    path("desk/next/", desk.next_member, name="next-member"),
    path("desk/drafts/", desk.draft_all, name="draft-all"),
    path("desk/boxes/", boxes.listing, name="boxes"),
    path("desk/boxes/<int:pk>/", boxes.detail, name="box"),
    path("desk/boxes/<int:pk>/move/", boxes.move, name="move-box"),
    path("desk/results/", outcomes.report, name="outcomes"),
    path("members/", members.listing, name="members"),
    path("members/new/", members.edit, name="add-member"),
    path("members/<int:pk>/", desk.member_desk, name="member"),
    path("members/<int:pk>/box/", desk.act, name="act"),
    path("members/<int:pk>/history/", desk.history, name="history"),
    path("members/<int:pk>/edit/", members.edit, name="edit-member"),
    path("members/<int:pk>/notes/", members.add_note, name="add-note"),
    path("members/<int:pk>/data/", members.her_data, name="her-data"),
    path("members/<int:pk>/erase/", members.erase, name="erase-member"),
    path("space/", space.style_map, name="map"),
    path("space/tiles/<int:pk>/", space.tile),
    path("space/clusters/", space.cluster_list, name="clusters"),
    path("space/dimensions/", tuning.dimensions, name="dimensions"),
    path("space/rules/", tuning.rule_list, name="rules"),
    path("space/rules/new/", tuning.edit_rule, name="add-rule"),
    path("space/rules/<int:pk>/", tuning.edit_rule, name="edit-rule"),
    path("space/evaluation/", tuning.evaluation_page, name="evaluation"),
    path("api/v1/", include("recommender.api.urls")),
]
