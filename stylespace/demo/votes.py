"""Made-up taggers, who sometimes disagree."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from catalog.models import Product
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core import people
from stylespace.core.models import Role
from stylespace.demo.pieces import Piece
from tagging import voting
from tagging.models import Vote

ERROR_RATES = (0.03, 0.06, 0.15)


def cast(
    pieces: Sequence[Piece],
    products: Sequence[Product],
    random: np.random.Generator,
    today: datetime,
) -> None:
    taxonomy = GrowingTaxonomy()
    said: list[voting.Said] = []
    taggers = [
        people.invite(f"Demo tagger {n + 1}", [Role.TAGGER]) for n in range(len(ERROR_RATES))
    ]
    for piece, product in zip(pieces, products, strict=True):
        if random.random() < 0.08:
            continue
        for who in random.permutation(len(taggers))[: 3 if random.random() < 0.2 else 1]:
            answers = {}
            for name, truth in piece.tags.items():
                attribute = taxonomy.need_attribute(name)
                values = tuple(taxonomy.need_answer(attribute, list(truth)))
                if random.random() < ERROR_RATES[who]:
                    choices = taxonomy.values(attribute)
                    values = (choices[random.integers(len(choices))].pk,)
                answers[attribute] = (Vote.State.ANSWERED if values else Vote.State.NONE, values)
            said += [voting.Said(product.pk, a.pk, taggers[who].pk, *v) for a, v in answers.items()]
        if len(said) > 10_000:
            voting.record(said)
            said = []
    voting.record(said)
