"""Addresses of tagging's pages."""

from django.urls import path

from tagging.views import floor, taxonomy

urlpatterns = [
    path("tag/", floor.next_product, name="tag"),
    path("tag/<int:pk>/", floor.tag_product, name="tag-product"),
    path("taxonomy/", taxonomy.overview, name="taxonomy"),
    path("taxonomy/starter/", taxonomy.load_starter, name="load-starter"),
    path("taxonomy/new/", taxonomy.add_attribute, name="add-attribute"),
    path("taxonomy/<int:pk>/", taxonomy.attribute, name="attribute"),
    path("taxonomy/<int:pk>/edit/", taxonomy.edit_attribute, name="edit-attribute"),
    path("taxonomy/<int:pk>/new/", taxonomy.add_value, name="add-value"),
    path("taxonomy/values/<int:pk>/", taxonomy.edit_value, name="edit-value"),
]
