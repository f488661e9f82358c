"""Addresses of the API for the taxonomy, campaigns, review and reports."""

from stylespace.core.api.routing import route
from tagging.api import campaigns, own_work, reports, restructuring, review, taxonomy

urlpatterns = [
    route("attributes/", get=taxonomy.attributes, post=taxonomy.add_attribute),
    route("attributes/starter/", post=taxonomy.load_starter),
    route("attributes/<int:pk>/", get=taxonomy.attribute, patch=taxonomy.edit_attribute),
    route("attributes/<int:pk>/values/", get=taxonomy.values, post=taxonomy.add_value),
    route("attributes/<int:pk>/shift/", post=restructuring.shift_attribute),
    route("attributes/<int:pk>/restructure/", post=restructuring.make),
    route("attributes/<int:pk>/restructure/preview/", post=restructuring.preview),
    route("values/<int:pk>/", patch=taxonomy.edit_value),
    route("values/<int:pk>/examples/", post=taxonomy.add_example),
    route("values/<int:pk>/shift/", post=restructuring.shift_value),
    route("campaigns/", get=campaigns.overview, post=campaigns.create),
    route("campaigns/<int:pk>/", get=campaigns.detail, patch=campaigns.edit),
    route("proposals/", get=campaigns.open_proposals),
    route("proposals/<int:pk>/accept/", post=campaigns.accept),
    route("proposals/<int:pk>/close/", post=campaigns.close),
    route("products/<path:sku>/tags/", get=review.tags),
    route("products/<path:sku>/flags/", post=review.flag),
    route("products/<path:sku>/gold/", put=review.set_gold),
    route("products/<path:sku>/review/<int:attribute>/", get=review.question, post=review.rule),
    route("review/", get=review.waiting),
    route("rulings/<int:pk>/", delete=review.undo),
    route("gold/", get=review.gold),
    route("reports/agreement/", get=reports.agreement),
    route("reports/taggers/", get=reports.taggers),
    route("reports/pairs/", get=reports.pairs),
    route("reports/completeness/", get=reports.completeness),
    route("tagging/progress/", get=own_work.progress),
    route("tagging/skipped/", delete=own_work.bring_back),
    route("tagging/products/<path:sku>/", get=own_work.chosen),
]
