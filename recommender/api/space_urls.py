"""Addresses of the style space's API."""

from recommender.api import space
from stylespace.core.api.routing import route

urlpatterns = [
    route("space/clusters/", get=space.cluster_list),
    route("space/dendrogram/", get=space.cluster_tree),
    route("space/map/", get=space.style_map),
    route("space/tuning/", get=space.dimensions, patch=space.tune),
    route("space/rules/", get=space.rule_list, post=space.add_rule),
    route("space/rules/preview/", post=space.preview_rule),
    route("space/rules/<int:pk>/", patch=space.edit_rule, delete=space.delete_rule),
    route("space/evaluation/", get=space.backtest, post=space.backtest_again),
]
