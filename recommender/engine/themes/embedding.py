"""Turns sentences into unit vectors with a Sentence-BERT model in ONNX form."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from recommender.engine.neighbours import unit

BATCH, TOKENS = 32, 96


@lru_cache(1)
def load(folder: Path) -> tuple[Tokenizer, Any]:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(TOKENS)
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    # Waiting threads would otherwise spin, on cores that the site needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return tokenizer, onnxruntime.InferenceSession(folder / "onnx" / "model.onnx", options)


def _batch(folder: Path, sentences: list[str]) -> NDArray[np.float32]:
    tokenizer, session = load(folder)
    tokens = tokenizer.encode_batch(sentences)
    ids, mask = np.array([t.ids for t in tokens]), np.array([t.attention_mask for t in tokens])
    given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    states = session.run(None, {wanted.name: given[wanted.name] for wanted in session.get_inputs()})
    return unit((states[0] * mask[:, :, None].astype(np.float32)).sum(1))


def embed(folder: Path, sentences: Sequence[str]) -> NDArray[np.float32]:
    """Sentences of like length go together, since a batch is padded to its longest."""
    order = np.argsort([len(sentence) for sentence in sentences])
    batches = (order[start : start + BATCH] for start in range(0, len(order), BATCH))
    rows = np.vstack([_batch(folder, [sentences[at] for at in batch]) for batch in batches])
    return rows[np.argsort(order)]
