"""What admins may set about the style space: attributes' weights, and its number of dimensions."""

from collections.abc import Mapping

import numpy as np
from django.db import transaction

from catalog.taxonomy.index import Taxonomy
from recommender.models import Tuning
from recommender.space import jobs, stages
from stylespace.core.jobs.asking import want

CATEGORY = 0  # Stands for the category among attribute ids.


def current() -> Tuning:
    return Tuning.objects.filter(pk=1).first() or Tuning(pk=1)


def components() -> int | None:
    return current().components or stages.figures(jobs.COMPONENTS).get("chosen")


def weights_now(taxonomy: Taxonomy) -> dict[int, float]:
    """A merged attribute's weight passes on, unless the other has one of its own."""
    stored = {int(pk): weight for pk, weight in current().weights.items()}
    return {taxonomy.attribute(pk).pk: weight for pk, weight in stored.items() if pk} | stored


def feature_weights(features: np.ndarray, taxonomy: Taxonomy) -> np.ndarray:
    weights = weights_now(taxonomy)
    owners = (taxonomy.all_values[f].attribute_id if f > 0 else CATEGORY for f in features.tolist())
    return np.array([weights.get(owner, 1.0) for owner in owners], np.float64)


@transaction.atomic
def change(pinned: int | None, weights: Mapping[int, float]) -> None:
    unusual = {str(pk): weight for pk, weight in weights.items() if weight != 1}
    Tuning(pk=1, components=pinned, weights=unusual).save()
    want(jobs.STYLE)
