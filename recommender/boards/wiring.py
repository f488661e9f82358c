"""Registers the jobs, files and panels for boards."""


def ready() -> None:
    pass
