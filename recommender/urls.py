"""Addresses of the recommender's pages and API."""

from django.urls import include, path

from recommender.api import boxes as boxes_api
from recommender.api import lists
from recommender.api import members as members_api
from recommender.views import boxes, desk, members, outcomes, space, tuning

_API = [
    path("members/", members_api.Members.as_view()),
    path("members/<path:member>/recommendations/", lists.Recommendations.as_view()),
    path("members/<path:member>/wishes/<path:sku>/", members_api.Wish.as_view()),
    path("members/<path:member>/notes/", members_api.Notes.as_view()),
    path("members/<path:member>/data/", members_api.MemberData.as_view()),
    path("members/<path:member>/claim/", boxes_api.MemberClaim.as_view()),
    path("members/<path:member>/draft/", boxes_api.Draft.as_view()),
    path("members/<path:member>/", members_api.MemberDetail.as_view()),
    path("products/<path:sku>/similar/", lists.SimilarProducts.as_view()),
    path("events/", members_api.Events.as_view()),
    path("comments/", members_api.Comments.as_view()),
    path("desk/next/", boxes_api.NextMember.as_view()),
    path("desk/drafts/", boxes_api.DraftAll.as_view()),
    path("desk/results/", boxes_api.Results.as_view()),
    path("boxes/", boxes_api.Boxes.as_view()),
    path("boxes/<int:pk>/", boxes_api.BoxStep.as_view()),
    path("boxes/<int:pk>/feedback/", boxes_api.BoxFeedback.as_view()),
    path("boxes/items/<int:pk>/", boxes_api.Item.as_view()),
]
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
    path("api/v1/", include(_API)),
]
