"""The jobs behind themes. Their code, and the model, load only when they run."""

from typing import Any

from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import LONG, SLOW, JobKind, lazily
from stylespace.core.pretrained import Pretrained

MODEL = Pretrained("sentence model", "SENTENCE_MODEL", ("tokenizer.json", "onnx/model.onnx"))
NAMES = READING, CLUSTERING, COUNTING = "sentences", "themes", "theme-counts"


def on_comment_deleted(**_: Any) -> None:
    want(COUNTING)


ALL = (
    JobKind(
        READING,
        "Reading comments",
        SLOW,
        lazily("recommender.comments.reading.read"),
        setup=MODEL.setup,
    ),
    JobKind(CLUSTERING, "Finding themes", LONG, lazily("recommender.comments.clustering.cluster")),
    JobKind(
        COUNTING, "Counting themes", SLOW, lazily("recommender.comments.counting.count"), 0.3, 60
    ),
)
