"""Addresses of the pages and API for experiments."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
