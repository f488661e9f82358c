"""Places every product by its main photo, and says why none is placed."""

import numpy as np

from catalog.vision import colours, encoded
from recommender.engine import photo
from recommender.space import jobs, stages
from stylespace.core.errors import Unavailable
from stylespace.core.plurals import count_of
from stylespace.core.tables.kinds import Wanted


def place() -> str:
    photos = encoded.current()
    if not photos.has.any() and not are_placed():
        return "No photo has been read."
    placed = int(photos.has.sum())
    stages.publish(
        jobs.PHOTO,
        {"placed": placed},
        [jobs.MAPS["photo"]],
        vectors=photo.place(photos.vectors, photos.colours),
        colours=np.where(photos.has, colours.main(photos.colours), -1),
    )
    return f"{count_of(placed, 'product', ' has,s have')} a photo."


def are_placed() -> bool:
    return bool(stages.figures(jobs.PHOTO).get("placed"))


def why_missing() -> str:
    return encoded.notice() or "It takes products with photos, and a moment after they arrive."


def require(by: str) -> None:
    if by == "photo" and not are_placed():
        raise Unavailable(f"No product is placed by its photo yet. {why_missing()}")


def check_export(wanted: Wanted) -> None:
    """Before the first row is sent, after which a download can no longer fail."""
    require(by := wanted.choices["by"])
    if by == "photo" and (behind := encoded.notice()):
        wanted.say(behind)
