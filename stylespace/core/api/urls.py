"""Addresses of the core's API."""

from django.urls import path

from stylespace.core.api import accounts, audit, files, reference, running
from stylespace.core.api.routing import route

urlpatterns = [
    path("schema/", reference.Schema.as_view(), name="api-schema"),
    path("docs/", reference.Page.as_view(), name="api-docs"),
    route("people/", get=accounts.everyone, post=accounts.invite),
    route("people/<int:pk>/", get=accounts.person, patch=accounts.change_roles),
    route("people/<int:pk>/reset/", post=accounts.reset_password),
    route("people/<int:pk>/active/", put=accounts.set_active),
    route("tokens/", get=accounts.token_list, post=accounts.issue_token),
    route("tokens/<int:pk>/", delete=accounts.revoke_token),
    route("audit/", get=audit.entries),
    route("settings/", get=running.settings, patch=running.change_settings),
    route("jobs/", get=running.jobs),
    route("jobs/<slug:name>/run/", post=running.run_job),
    route("imports/", get=files.imports, post=files.upload),
    route("imports/<int:pk>/", get=files.one_import, delete=files.discard),
    route("imports/<int:pk>/check/", post=files.check_again),
    route("imports/<int:pk>/confirm/", post=files.confirm),
    route("imports/<int:pk>/resume/", post=files.resume),
    route("exports/", get=files.exports),
    route("exports/<slug:name>/", get=files.export),
]
