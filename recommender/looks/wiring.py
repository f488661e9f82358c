"""Registers the jobs, files and panels for looks."""


def ready() -> None:
    pass
