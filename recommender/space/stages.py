"""Storing each stage's arrays and figures, and loading the newest that can be read."""

from __future__ import annotations

import io
import logging
import secrets
import zipfile
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from catalog.browsing.listing import padded
from recommender.models import Stage
from stylespace.core import storage
from stylespace.core.jobs.asking import want
from stylespace.core.turns import take_turn

Arrays = dict[str, np.ndarray]
KEPT = 2  # The one before the newest serves readers in mid-request, or if the newest is damaged.
log = logging.getLogger(__name__)
_loaded: dict[str, tuple[str, Arrays]] = {}


def publish(
    name: str,
    figures: dict[str, Any] | None = None,
    later: Iterable[str] = (),
    /,
    **arrays: np.ndarray,
) -> None:
    """`later` are the jobs that build on it. They are owed from the moment that it is there."""
    buffer = io.BytesIO()
    # Before NumPy 2.2, `allow_pickle` would be stored as one more array. Loading refuses pickles.
    np.savez(buffer, **arrays)  # type: ignore[arg-type]
    data = buffer.getvalue()
    path = f"snapshots/{name}-{secrets.token_hex(8)}{_ending(data)}"
    file = default_storage.save(path, ContentFile(data))
    with transaction.atomic():
        take_turn()
        Stage.objects.create(name=name, file=file, figures=figures or {})
        for job in later:
            want(job)
    for old in Stage.objects.filter(name=name).order_by("-pk")[KEPT:]:
        old.delete()
        storage.let_go(old.file)
    stored = storage.names_in("snapshots")
    storage.clear_if_old(stored - set(Stage.objects.values_list("file", flat=True)))


def _ending(data: bytes) -> str:
    """A zip's own checksums do not cover its list of arrays."""
    return f".{zlib.crc32(data):08x}.npz"


def newest() -> dict[str, str]:
    """The file of each stage's latest output."""
    latest = Stage.objects.values("name").annotate(latest=Max("pk")).values("latest")
    return dict(Stage.objects.filter(pk__in=latest).values_list("name", "file"))


def figures(name: str) -> dict[str, Any]:
    return Stage.objects.filter(name=name).values_list("figures", flat=True).last() or {}


def load(name: str, file: str | None) -> Arrays | None:
    """A stage is named after its job, which is asked to make a damaged one again."""
    while file:
        if (kept := _loaded.get(name)) and kept[0] == file:
            return kept[1]
        if (arrays := _read(file)) is not None:
            _loaded[name] = file, arrays
        else:
            with transaction.atomic():
                if Stage.objects.filter(file=file).delete()[0]:
                    want(name)
            storage.let_go(file)
            file = newest().get(name)
    return None


def current(name: str) -> Arrays | None:
    return load(name, newest().get(name))


def _read(file: str) -> Arrays | None:
    try:
        with default_storage.open(file) as stored:
            data = stored.read()
        if file.count(".") > 1 and not file.endswith(_ending(data)):  # Release 0.1 added none.
            raise ValueError("its checksum is wrong")
        with np.load(io.BytesIO(data), allow_pickle=False) as packed:
            return dict(packed)
    except (FileNotFoundError, ValueError, EOFError, zipfile.BadZipFile) as error:
        log.error("The snapshot file %s cannot be read (%s).", file, error)
        return None


def incidence(stage: Arrays, size: int, width: int) -> scipy.sparse.csr_array:
    """The products × features matrix of ones that a stage holds as `columns` and `starts`."""
    starts = padded(stage["starts"], size + 1, stage["starts"][-1])
    ones = np.ones(len(stage["columns"]), np.float32)
    return scipy.sparse.csr_array((ones, stage["columns"], starts), (size, width))
