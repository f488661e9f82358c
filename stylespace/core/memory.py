"""Lets a process with many threads live under a cap on its address space."""

import ctypes
from contextlib import suppress

M_ARENA_MAX = -8


def share_heaps() -> None:
    """glibc reserves 64 MB for each thread, which took an idle server to 1 GB."""
    with suppress(OSError, AttributeError, TypeError):  # Other C libraries have no such thing.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 2)
