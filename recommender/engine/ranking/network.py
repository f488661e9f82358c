"""A linear model and a small network, fitted by a sampled softmax over each member's list."""

from typing import NamedTuple

import numpy as np

from recommender.engine.ranking.inputs import Arrays

BATCH = 64
STEPS = 600
MOST_EPOCHS = 12
RATE = 0.005
DECAY = 1.0  # Divided by the number of lists, so that a small shop gets a plainer model.
AVERAGED = 0.5  # The share of the last steps whose weights are averaged.


class Examples(NamedTuple):
    """A list for each member: first what she went on to choose, then a sample of the rest."""

    features: np.ndarray  # Lists by rows by features.
    chosen: np.ndarray  # Lists by first rows: each one's weight, and 0 for padding.
    offsets: np.ndarray  # Lists by other rows: the log of how many products each stands for.


def predict(model: Arrays, features: np.ndarray) -> np.ndarray:
    flat = features.reshape(-1, features.shape[-1])
    hidden = flat @ model["inner"]
    hidden += model["bias"]
    scores = flat @ model["direct"] + np.maximum(hidden, 0, out=hidden) @ model["outer"]
    return scores.reshape(features.shape[:-1])


def fit(examples: Examples, width: int, seed: int) -> Arrays:
    """Adam on standardised features. A width of 0 gives a linear model."""
    random = np.random.default_rng(seed)
    lists, _, inputs = examples.features.shape
    model = {
        "direct": np.zeros(inputs, np.float32),
        "inner": random.standard_normal((inputs, width), np.float32) / inputs**0.5,
        "bias": np.zeros(width, np.float32),
        "outer": random.standard_normal(width, np.float32) / 20,
    }
    speed, size, mean = ({name: 0 * value for name, value in model.items()} for _ in range(3))
    steps = min(STEPS, max(MOST_EPOCHS * lists // BATCH, 100))
    settled = int(steps * (1 - AVERAGED))
    for step in range(1, steps + 1):
        batch = random.integers(lists, size=BATCH)
        for name, slope in _slopes(model, Examples(*(part[batch] for part in examples))).items():
            slope += DECAY / lists * model[name] * (1 if name == "direct" else 10)
            speed[name] += 0.1 * (slope - speed[name])
            size[name] += 0.01 * (slope**2 - size[name])
            spread = np.sqrt(size[name] / (1 - 0.99**step)) + 1e-6
            model[name] -= RATE * speed[name] / (1 - 0.9**step) / spread
            if step > settled:
                mean[name] += (model[name] - mean[name]) / (step - settled)
    return mean


def _slopes(model: Arrays, batch: Examples) -> Arrays:
    lists, rows, inputs = batch.features.shape
    flat = batch.features.reshape(-1, inputs)
    hidden = np.maximum(flat @ model["inner"] + model["bias"], 0)
    scores = (flat @ model["direct"] + hidden @ model["outer"]).reshape(lists, rows)
    chosen, others = np.split(scores, [batch.chosen.shape[1]], axis=1)
    others = others + batch.offsets
    top = others.max(axis=1, keepdims=True)
    odds = np.exp(others - top)
    total = odds.sum(axis=1, keepdims=True)
    missed = batch.chosen * total / (total + np.exp((chosen - top).clip(max=30)))
    errors = np.hstack([-missed, odds / total * missed.sum(axis=1, keepdims=True)]).ravel() / lists
    inward = (hidden > 0) * errors[:, None]
    return {
        "direct": errors @ flat,
        "inner": flat.T @ inward * model["outer"],
        "bias": inward.sum(axis=0) * model["outer"],
        "outer": errors @ hidden,
    }


def average(models: list[Arrays]) -> Arrays:
    """One wider network that gives the mean of their scores."""
    return {
        "direct": np.mean([model["direct"] for model in models], axis=0),
        "inner": np.hstack([model["inner"] for model in models]),
        "bias": np.hstack([model["bias"] for model in models]),
        "outer": np.hstack([model["outer"] for model in models]) / len(models),
    }
