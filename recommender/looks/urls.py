"""Addresses of the pages and API for looks."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
