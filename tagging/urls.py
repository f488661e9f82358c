"""Addresses of tagging's pages and API."""

from django.urls import path

from tagging.views import (
    agreement,
    campaigns,
    floor,
    proposals,
    restructuring,
    review,
    suggestions,
    taxonomy,
)

urlpatterns = [
    path("tag/", floor.one_at_a_time, name="tag"),
    path("tag/<int:pk>/", floor.one_at_a_time, name="tag-product"),
    path("tag/grid/", floor.grid, name="tag-grid"),
    path("tag/skipped/", floor.bring_back, name="bring-back"),
    path("tag/progress/", floor.progress, name="my-progress"),
    path("campaigns/", campaigns.overview, name="campaigns"),
    path("campaigns/new/", campaigns.edit, name="add-campaign"),
    path("campaigns/<int:pk>/", campaigns.edit, name="edit-campaign"),
    path("campaigns/<int:pk>/pause/", campaigns.pause, name="pause-campaign"),
    path("review/", review.queue, name="review"),
    path("review/<int:product_id>/<int:pk>/", review.question, name="review-question"),
    path("review/rulings/<int:pk>/undo/", review.undo, name="undo-ruling"),
    path("catalogue/<int:pk>/flag/", review.flag, name="flag"),
    path("catalogue/<int:pk>/gold/", review.gold, name="gold"),
    path("suggestions/", suggestions.overview, name="suggestions"),
    path("suggestions/<int:pk>/", suggestions.one_attribute, name="attribute-suggestions"),
    path("suggestions/doubts/", suggestions.doubts, name="doubts"),
    path("agreement/", agreement.by_attribute, name="agreement"),
    path("agreement/<int:pk>/", agreement.one_attribute, name="attribute-agreement"),
    path("agreement/taggers/", agreement.by_tagger, name="tagger-agreement"),
    path("taxonomy/", taxonomy.overview, name="taxonomy"),
    path("taxonomy/starter/", taxonomy.load_starter, name="load-starter"),
    path("taxonomy/new/", taxonomy.add_attribute, name="add-attribute"),
    path("taxonomy/order/", taxonomy.reorder, name="reorder"),
    path("taxonomy/completeness/", taxonomy.completeness, name="completeness"),
    path("taxonomy/proposals/", proposals.overview, name="proposals"),
    path("taxonomy/proposals/<int:pk>/", proposals.decide, name="proposal"),
    path("taxonomy/<int:pk>/", taxonomy.attribute, name="attribute"),
    path("taxonomy/<int:pk>/edit/", taxonomy.edit_attribute, name="edit-attribute"),
    path("taxonomy/<int:pk>/new/", taxonomy.add_value, name="add-value"),
    path("taxonomy/<int:pk>/change/", restructuring.restructure, name="restructure"),
    path("taxonomy/values/<int:pk>/", taxonomy.edit_value, name="edit-value"),
]
