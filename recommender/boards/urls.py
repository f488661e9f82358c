"""Addresses of the pages and API for boards."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
