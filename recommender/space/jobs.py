"""The jobs that build the snapshot. Each stage is named after its job.

Their code is imported only when they run, to keep scikit-learn out of the web process.
"""

from collections.abc import Callable
from typing import Any

from catalog.vision import encoding
from recommender.comments import jobs as comment_jobs
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import LONG, QUICK, SLOW, JobKind, Progress, lazily

STYLE, TEXT, PHOTO, BEHAVIOUR = "style-space", "text-space", "photo-space", "behaviour"
COMPONENTS, BLEND, BACKTEST, LOOKS = "components", "blend", "backtest", "looks"
SPACES = STYLE, TEXT, PHOTO
MAPS = {"tags": "style-map", "text": "text-map", "photo": "photo-map"}


def _work(name: str) -> Callable[[Progress], str]:
    """None of these reports its progress."""
    return lambda progress: lazily(f"recommender.space.{name}")()


def on_tags_changed(**_: Any) -> None:
    want(STYLE)


def on_products_saved(**_: Any) -> None:
    want(TEXT)


def on_photos_encoded(**_: Any) -> None:
    want(PHOTO)
    want(LOOKS)


_PLACING = ("recommender.space.placing",)
# In the order that `rebuild` runs them.
ALL = (
    JobKind(STYLE, "Style space", QUICK, _work("placing.by_tags"), 0.8, 3.8, _PLACING),
    JobKind(TEXT, "Text space", SLOW, _work("placing.by_text"), 0.5, 30),
    JobKind(PHOTO, "Photo space", SLOW, _work("photos.place"), 0.5, 30, setup=encoding.MODEL.setup),
    JobKind(BEHAVIOUR, "Popularity and co-occurrence", SLOW, _work("learning.behaviour"), 2, 120),
    JobKind(COMPONENTS, "Number of dimensions", LONG, _work("learning.dimensions"), 10, 600),
    JobKind(MAPS["tags"], "Style map and clusters", LONG, _work("mapping.by_tags"), 3, 120),
    JobKind(MAPS["text"], "Text map and clusters", LONG, _work("mapping.by_text"), 3, 120),
    JobKind(MAPS["photo"], "Photo map and clusters", LONG, _work("mapping.by_photo"), 3, 120),
    *comment_jobs.ALL,
    JobKind(BLEND, "Blend", LONG, _work("learning.blend"), 10, 900),
    JobKind(BACKTEST, "Back-test", LONG, _work("learning.backtest"), 10, 900),
)
FOR_PLACES = ("tags", "consensus", STYLE, TEXT, COMPONENTS)
FOR_PHOTOS = (encoding.JOB.name, PHOTO)
FOR_LISTS = (*FOR_PLACES, BEHAVIOUR, BLEND, BACKTEST)
