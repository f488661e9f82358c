"""Registers the jobs, files and panels for comments."""


def ready() -> None:
    pass
