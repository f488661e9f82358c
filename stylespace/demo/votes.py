"""Made-up taggers, who sometimes disagree, and what a month of their work leaves behind."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from random import Random

from catalog.models import Answer, Attribute, Product
from catalog.taxonomy import editing, index
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core import bulk, people
from stylespace.core.errors import fingerprint
from stylespace.core.models import Role, User
from stylespace.demo.pieces import Piece
from tagging import proposals, review, voting
from tagging.models import Ballot, Campaign, Reason
from tagging.queue import campaigns
from tagging.queue.needs import draw
from tagging.voting import Said, State

ERROR_RATES = (0.02, 0.04, 0.11)
VAGUE = {"Style": 5, "Scale": 3}  # Times as many errors as the plain attributes.
MIXED_UP = {
    "Huggie": "Jacket",
    "Jacket": "Huggie",
    "Hoop": "Huggie",
}  # Until the definition is sharpened.
SHARPER = "One hinged ring that touches the lobe. With a gap it is a Hoop; in two parts, a Jacket."
TAGGED, OVERLAP, GOLD = 0.9, 0.35, 4

_Job = tuple[Piece, Product, int, Reason, datetime]  # The number is the tagger's.


class _Floor:
    def __init__(self, seed: int) -> None:
        self.random, self.taxonomy = Random(seed), GrowingTaxonomy()
        names = ["Demo tagger", "Demo tagger 2", "Demo tagger 3"]
        self.taggers = [people.invite(name, [Role.TAGGER]) for name in names]

    def truth(self, piece: Piece) -> Iterator[tuple[Attribute, tuple[int, ...]]]:
        for name, values in piece.tags.items():
            attribute = self.taxonomy.need_attribute(name)
            yield attribute, tuple(self.taxonomy.need_answer(attribute, list(values)))

    def work(
        self, shift: list[_Job], sharpened: bool, asks: Callable[[int, int], bool] = lambda *_: True
    ) -> None:
        for chunk in bulk.chunks(shift):
            ballots = [
                Ballot(
                    tagger=self.taggers[who],
                    key=f"demo-{product.pk}",
                    products=1,
                    milliseconds=self.random.randint(9, 25 + 5 * who) * 1000,
                    at=at,
                )
                for _, product, who, _, at in chunk
            ]
            bulk.save(Ballot, ballots)
            voting.record(
                [
                    Said(
                        product.pk,
                        attribute.pk,
                        ballot.tagger_id,
                        0,
                        *answer,
                        reason.value,
                        ballot.milliseconds // len(piece.tags),
                        at,
                        0,
                        ballot.pk,
                    )
                    for (piece, product, who, reason, at), ballot in zip(
                        chunk, ballots, strict=True
                    )
                    for attribute, values in self.truth(piece)
                    if asks(product.pk, attribute.pk)
                    for answer in [self._answer(attribute, values, who, sharpened)]
                ]
            )

    def _answer(
        self, attribute: Attribute, values: tuple[int, ...], who: int, sharpened: bool
    ) -> tuple[int, tuple[int, ...]]:
        luck, choices = self.random.random(), self.taxonomy.values(attribute)
        other = MIXED_UP.get(self.taxonomy.value(values[0]).name) if values else None
        if luck > 0.995:
            return State.UNSURE.value, ()
        if other and not sharpened and luck < 0.4:
            values = (self.taxonomy.need_value(attribute, other).pk,)
        elif luck < ERROR_RATES[who] * VAGUE.get(attribute.name, 1):
            values = (self.random.choice(choices).pk,)
        return (State.ANSWERED if values else State.NONE).value, values


def cast(pieces: Sequence[Piece], products: Sequence[Product], seed: int, today: datetime) -> None:
    floor, admin = _Floor(seed), people.account("Demo admin")
    active = [
        pair
        for pair in zip(pieces, products, strict=True)
        if pair[1].status != Product.Status.DRAFT
    ]
    gold, rest = active[:GOLD], active[GOLD : int(TAGGED * len(active))]
    for piece, product in gold:
        for attribute, values in floor.truth(piece):
            review.rule(product.pk, attribute, values, admin)
        review.set_gold(product, True, admin)
    shift = [
        (*pair, who, Reason.GOLD, today - timedelta(days=30)) for pair in gold for who in range(3)
    ]
    for number, (piece, product) in enumerate(rest):
        at = today - timedelta(days=28 * (1 - number / len(rest)))
        asked = floor.random.sample(range(3), 2 if draw(product.pk) < OVERLAP else 1)
        shift += [
            (piece, product, who, reason, at) for who, reason in zip(asked, Reason, strict=False)
        ]
    half = len(shift) // 2
    floor.work(shift[:half], sharpened=False)
    _illustrate(floor, active, admin)
    floor.work(shift[half:], sharpened=True)
    _settle_doubts(floor, shift[: len(shift) * 9 // 10])
    _leave_remarks(floor, [product for _, product in rest])


def _settle_doubts(floor: _Floor, shift: list[_Job]) -> None:
    """The third tagger answers where two disagreed."""
    disputed = bulk.grouped(Answer.objects.filter(disputed=True), "product", "attribute")
    voters: dict[int, set[int]] = defaultdict(set)
    for _, product, who, _, _ in shift:
        voters[product.pk].add(who)
    again = {
        product.pk: (piece, product, min({0, 1, 2} - voters[product.pk]), Reason.DOUBT, at)
        for piece, product, _, _, at in shift
        if product.pk in disputed and len(voters[product.pk]) == 2
    }
    floor.work(list(again.values()), True, lambda product, pk: (pk,) in disputed[product])


def _illustrate(floor: _Floor, active: list[tuple[Piece, Product]], admin: User) -> None:
    """Gives the drawn values example photos, and sharpens the definition that caused mix-ups."""
    examples: dict[int, list[str]] = {}
    for piece, product in active[:600]:
        for attribute, values in floor.truth(piece):
            if attribute.name.endswith(" type") or attribute.name in ("Motif", "Finish", "Shape"):
                for pk in values:
                    examples.setdefault(pk, []).append(product.cover)
    for pk, covers in examples.items():
        floor.taxonomy.all_values[pk].examples = covers[:3]
        floor.taxonomy.all_values[pk].save(update_fields=["examples"])
    huggie = floor.taxonomy.need_value(floor.taxonomy.need_attribute("Earring type"), "Huggie")
    editing.edit_row(huggie, admin, fingerprint(huggie), huggie.name, definition=SHARPER)


def _leave_remarks(floor: _Floor, products: list[Product]) -> None:
    taxonomy, one, other = index.current(), *floor.taggers[1:]
    motif, scale, metal = (taxonomy.find_attribute(name) for name in ("Motif", "Scale", "Metal"))
    remarks = [
        (one, "value", motif, "Lightning bolt", "It is not a chevron."),
        (other, "value", motif, "lightning bolts", ""),
        (other, "attribute", None, "Chain weight", "Fine and chunky chains look nothing alike."),
        (one, "unclear", scale, "", "Medium beside what?"),
    ]
    for product, (tagger, kind, attribute, name, note) in zip(products, remarks, strict=False):
        proposals.propose(tagger, f"demo-{product.pk}", kind, attribute, name, note, product)
    if products and metal:
        review.flag(
            products[0], metal, people.account("Demo stylist"), "It looks warmer in the hand."
        )
    campaigns.save(
        Campaign(name="Rings, checked twice", overlap=2, paused=True),
        categories=[floor.taxonomy.need_category("Rings").pk],
    )
