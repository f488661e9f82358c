"""Addresses of the core's pages."""

from django.urls import path

from stylespace.core.views import access, audit, files, jobs, people, shop, tokens

urlpatterns = [
    path("health/", shop.health, name="health"),
    path("sign-in/", access.sign_in, name="sign-in"),
    path("sign-out/", access.sign_out, name="sign-out"),
    path("sign-in/<int:pk>/<str:token>/", access.sign_in_once, name="sign-in-once"),
    path("welcome/<str:token>/", access.first_admin, name="first-admin"),
    path("password/", access.change_password, name="change-password"),
    path("password/<int:pk>/<str:token>/", access.set_password, name="set-password"),
    path("people/", people.index, name="people"),
    path("people/audit/", audit.index, name="audit"),
    path("people/invite/", people.invite, name="invite"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/<int:pk>/reset/", people.reset_password, name="reset-password"),
    path("people/<int:pk>/active/", people.set_active, name="set-active"),
    path("people/tokens/", tokens.index, name="tokens"),
    path("people/tokens/<int:pk>/revoke/", tokens.revoke, name="revoke-token"),
    path("settings/", shop.settings, name="settings"),
    path("jobs/", jobs.index, name="jobs"),
    path("jobs/<slug:name>/run/", jobs.run_again, name="run-job"),
    path("files/", files.index, name="files"),
    path("files/imports/<int:pk>/", files.detail, name="import"),
    path("files/imports/<int:pk>/decide/", files.decide, name="decide-import"),
    path("files/<slug:name>.csv", files.export, name="export"),
]
