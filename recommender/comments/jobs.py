"""The jobs behind themes. Their code, and the model, load only when they run."""

from collections.abc import Callable
from typing import Any

from django.utils.module_loading import import_string

from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import LONG, SLOW, JobKind, Progress
from stylespace.core.pretrained import Pretrained

MODEL = Pretrained("sentence model", "SENTENCE_MODEL", ("tokenizer.json", "onnx/model.onnx"))
NAMES = READING, CLUSTERING, COUNTING = "sentences", "themes", "theme-counts"


def _work(name: str) -> Callable[[Progress], str]:
    return lambda progress: import_string(f"recommender.comments.{name}")(progress)


def on_comment_deleted(**_: Any) -> None:
    want(COUNTING)


ALL = (
    JobKind(READING, "Reading comments", SLOW, _work("reading.read"), setup=MODEL.setup),
    JobKind(CLUSTERING, "Finding themes", LONG, _work("clustering.cluster")),
    JobKind(COUNTING, "Counting themes", SLOW, _work("counting.count"), 0.3, 60),
)
