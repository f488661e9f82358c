"""Registers tagging's kinds of file."""

from django.apps import AppConfig


class TaggingConfig(AppConfig):
    name = "tagging"
