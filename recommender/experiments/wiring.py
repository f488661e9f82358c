"""Registers the jobs, files and panels for experiments."""


def ready() -> None:
    pass
