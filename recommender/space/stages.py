"""Storing each stage's arrays and figures, and loading the newest that can be read."""

import io
import logging
import secrets
import zipfile
from typing import Any

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Max
from scipy import sparse

from recommender.models import Stage
from stylespace.core.jobs.asking import want

Arrays = dict[str, np.ndarray]
KEPT = 2  # The one before the newest serves readers in mid-request, or if the newest is damaged.
log = logging.getLogger(__name__)
_loaded: dict[str, tuple[str, Arrays]] = {}


def publish(name: str, figures: dict[str, Any] | None = None, /, **arrays: np.ndarray) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    path = f"snapshots/{name}-{secrets.token_hex(8)}.npz"
    file = default_storage.save(path, ContentFile(buffer.getvalue()))
    Stage.objects.create(name=name, file=file, figures=figures or {})
    for old in Stage.objects.filter(name=name).order_by("-pk")[KEPT:]:
        old.delete()
        default_storage.delete(old.file)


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
        try:
            with (
                default_storage.open(file) as stored,
                np.load(stored, allow_pickle=False) as packed,
            ):
                _loaded[name] = file, dict(packed)
        except (FileNotFoundError, ValueError, EOFError, zipfile.BadZipFile) as error:
            log.error("The snapshot file %s cannot be read (%s).", file, error)
            if Stage.objects.filter(file=file).delete()[0]:
                default_storage.delete(file)
                want(name)
            file = newest().get(name)
    return None


def padded(rows: np.ndarray, size: int, fill: float = 0) -> np.ndarray:
    """With rows for the products that were added since the stage was built."""
    missing = [(0, size - len(rows))] + [(0, 0)] * (rows.ndim - 1)
    return np.pad(rows, missing, constant_values=fill) if size > len(rows) else rows[:size]


def incidence(stage: Arrays, size: int, width: int) -> sparse.csr_array:
    """The products × features matrix of ones that a stage holds as `columns` and `starts`."""
    starts = padded(stage["starts"], size + 1, stage["starts"][-1])
    ones = np.ones(len(stage["columns"]), np.float32)
    return sparse.csr_array((ones, stage["columns"], starts), (size, width))
