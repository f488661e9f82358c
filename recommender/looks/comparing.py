"""“Which goes better?”: people confirm or overturn the triplets that were mined."""

from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.utils import timezone

from catalog.browsing import listing
from catalog.models import Product
from catalog.products import in_order
from recommender.looks.models import Comparison
from recommender.looks.ready import LOOKS
from recommender.space import stages
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.models import User

LANES = 4  # People who answer at the same time mostly get different questions.


class Question(NamedTuple):
    anchor: Product
    proposed: Product
    other: Product


def next_question(user: User) -> Question | None:
    """The closest call that nobody has answered."""
    if not (stage := stages.current(LOOKS)):
        return None
    triplets = stage["questions"]
    ours, one, other = listing.current().category[triplets.T]
    # Categories may have changed since.
    triplets = triplets[(one == other) & (one != ours) & (one > 0)]
    answered = Comparison.objects.filter(anchor__in=np.unique(triplets[:, 0]).tolist())
    done = {frozenset(own) for own in answered.values_list(*Question._fields)}
    left = [(at, own) for at, own in enumerate(triplets.tolist()) if frozenset(own) not in done]
    if not left:
        return None
    return Question(*in_order(min(left, key=lambda row: ((row[0] - user.pk) % LANES, row[0]))[1]))


@transaction.atomic
def answer(question: Question, choice: str, user: User) -> Comparison:
    """Her later answer to the same question replaces the earlier."""
    anchor, proposed, other = (piece.category_id for piece in question)
    if choice not in Comparison.Answer.values:
        raise Refused("Choose one of the two pieces, or neither.")
    if proposed != other or proposed in (anchor, None) or question.proposed == question.other:
        raise Refused("Compare two pieces of one category, beside a piece of another.")
    own = {"answer": choice, "at": timezone.now()}
    comparison, _ = Comparison.objects.update_or_create(own, user=user, **question._asdict())
    want(LOOKS)
    return comparison


@transaction.atomic
def take_back(user: User) -> None:
    if not (last := Comparison.objects.filter(user=user).order_by("at", "pk").last()):
        raise Refused("You have no answer to take back.")
    last.delete()
    want(LOOKS)
