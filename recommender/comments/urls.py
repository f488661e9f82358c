"""Addresses of the pages and API for comments."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
