"""Storing each stage's arrays, and loading the newest that can be read."""

import io
import logging
import secrets
import zipfile

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Max

from recommender.models import Stage
from stylespace.core.jobs.asking import want

Arrays = dict[str, np.ndarray]
KEPT = (
    2  # The one before the newest serves readers that are mid-request, or if the newest is damaged.
)
log = logging.getLogger(__name__)
_loaded: dict[str, tuple[str, Arrays]] = {}


def publish(name: str, **arrays: np.ndarray) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    path = f"snapshots/{name}-{secrets.token_hex(8)}.npz"
    Stage.objects.create(
        name=name, file=default_storage.save(path, ContentFile(buffer.getbuffer()))
    )
    for old in Stage.objects.filter(name=name).order_by("-pk")[KEPT:]:
        old.delete()
        default_storage.delete(old.file)


def newest() -> dict[str, str]:
    """The file of each stage's latest output."""
    latest = Stage.objects.values("name").annotate(latest=Max("pk")).values("latest")
    return dict(Stage.objects.filter(pk__in=latest).values_list("name", "file"))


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
