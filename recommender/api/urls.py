"""Addresses of the API for members and boxes."""

from recommender.api import boxes, events, lists, members
from stylespace.core.api.routing import route

urlpatterns = [
    # Where the storefront may only send, the read is last, so other methods are closed to it.
    route("members/", post=members.save, get=members.every),
    route("members/<path:member>/recommendations/", get=lists.recommendations),
    route("members/<path:member>/wishes/<path:sku>/", put=events.wish, delete=events.unwish),
    route("members/<path:member>/notes/", get=members.notes, post=members.add_note),
    route("members/<path:member>/data/", get=members.her_data, delete=members.erase),
    route("members/<path:member>/claim/", put=boxes.claim, delete=boxes.release),
    route("members/<path:member>/draft/", post=boxes.draft),
    route("members/<path:member>/", get=members.one, patch=members.edit),
    route("products/<path:sku>/similar/", get=lists.similar),
    route("events/", post=events.record, get=events.every),
    route("comments/", post=events.add_comments, get=events.every_comment),
    route("desk/next/", post=boxes.next_member),
    route("desk/drafts/", post=boxes.draft_all),
    route("desk/results/", get=boxes.results),
    route("boxes/", get=boxes.every),
    route("boxes/<int:pk>/", get=boxes.one, post=boxes.move),
    route("boxes/<int:pk>/feedback/", post=boxes.give_feedback),
    route("boxes/items/<int:pk>/", post=boxes.swap, delete=boxes.remove),
]
