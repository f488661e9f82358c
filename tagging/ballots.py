"""A tagger's submission: her answers, a corrected category, and what she skipped."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.db import transaction

from catalog import categories
from catalog.models import Attribute, Product, Source, Tag
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from stylespace.core import bulk
from stylespace.core.errors import Refused
from stylespace.core.models import User
from stylespace.core.rows import Rows
from stylespace.core.turns import take_turn
from tagging import review, voting
from tagging.models import MEASURED, Ballot, Claim, Peek, Reason, Vote
from tagging.queue import claims
from tagging.suggestions import guesses
from tagging.voting import Said, State


@dataclass(frozen=True)
class Reply:
    attribute: int
    state: int
    values: Sequence[int] = ()
    about: int = 0
    milliseconds: int = 0
    version: int = 0
    suggested: bool = False


@dataclass(frozen=True)
class Entry:
    """What she says of one product. `skip` keeps what she left open away from her for a while."""

    product: int
    answers: Sequence[Reply] = field(default_factory=list)
    category: int | None = None
    skip: bool = False
    reopen: bool = False  # She has undone her submission, and is back on the product.


@transaction.atomic
def submit(tagger: User, key: str, entries: Sequence[Entry], chosen: bool = False) -> bool:
    """Returns False if this key was already counted. `chosen`: it did not come from the queue."""
    ids, taxonomy = [entry.product for entry in entries], index.current()
    take_turn()
    answered = [e for e in entries if any(r.state != State.WITHDRAWN for r in e.answers)]
    spent = sum(reply.milliseconds for entry in entries for reply in entry.answers)
    if Rows(Ballot, tagger=tagger.pk, key=key).count():
        return False
    ballot = Ballot.objects.create(
        tagger=tagger, key=key, products=len(answered), milliseconds=spent
    )
    filed = dict(Rows(Product, pk__in=ids).values("pk", "category"))
    if len(filed) < len(ids):
        raise Refused("A product is unknown, or is listed twice.")
    for entry in entries:
        if entry.category is not None and entry.category not in taxonomy.all_categories:
            raise Refused(f"No category has the id {entry.category}.")
        if entry.category and taxonomy.category(entry.category).pk != filed[entry.product]:
            categories.assign([entry.product], taxonomy.category(entry.category).name, tagger)
            _flag_misfits(entry, taxonomy, tagger)
    if said := _votes(tagger, ballot, entries, chosen, taxonomy):
        voting.record(said)
    claims.release(tagger, ids, [entry.product for entry in entries if entry.skip])
    if reopened := [entry.product for entry in entries if entry.reopen]:
        claims.bring_back_skipped(tagger, reopened)
        claims.hold(tagger, "", reopened)
    return True


def _flag_misfits(entry: Entry, taxonomy: Taxonomy, tagger: User) -> None:
    """Voted tags that the corrected category would never have been asked go to a reviewer."""
    voted = Tag.objects.filter(product=entry.product, source__gte=Source.CONSENSUS)
    revised = {reply.attribute for reply in entry.answers}
    for tag in voted.select_related("product"):
        attribute = taxonomy.all_values[tag.value_id].attribute
        if attribute.pk not in revised and not taxonomy.in_scope(attribute, entry.category):
            review.flag(tag.product, attribute, tagger, "It does not fit the corrected category.")


def _votes(
    tagger: User, ballot: Ballot, entries: Sequence[Entry], chosen: bool, taxonomy: Taxonomy
) -> list[Said]:
    ids = [entry.product for entry in entries]
    asked = dict(Rows(Claim, tagger=tagger.pk, product__in=ids).values("product", "reasons"))
    own, voted = {}, set()
    earlier = Rows(Vote, product__in=ids).values("pk", "current", *Said._fields[:7])
    for _, current, *fields in sorted(earlier):
        vote = Said(*fields)
        if vote.tagger == tagger.pk:
            own[vote.product, vote.attribute, vote.about] = vote
        elif current:
            voted.add((vote.product, vote.attribute))
    peeked = set(Rows(Peek, tagger=tagger.pk, product__in=ids).flat("product"))
    said, guessed = [], guesses.current()
    for entry in entries:
        for reply in entry.answers:
            about, state, values = _checked(reply, taxonomy)
            question = (entry.product, reply.attribute)
            before = own.get((*question, about))
            reason = None if chosen else asked.get(entry.product, {}).get(str(reply.attribute))
            if not reason and before and (before.state, before.values) == (state, values):
                continue
            if before is None and state == State.WITHDRAWN:
                continue
            if not reason and before and not chosen:
                reason = before.reason  # A correction, asked for as the vote was.
            reason = reason or (Reason.CHOSEN if question in voted else Reason.FIRST)
            may_know = entry.product in peeked and (question in voted or reason == Reason.GOLD)
            if may_know and reason not in (Reason.RETAG, Reason.DOUBT):
                reason = Reason.CHOSEN
            swayed = entry.product in peeked and guessed.of(*question)
            shown = reply.suggested or (before and before.reason == Reason.SUGGESTED)
            if (shown or swayed) and reason in MEASURED:
                reason = Reason.SUGGESTED
            version = min(reply.version, taxonomy.all_attributes[reply.attribute].version)
            cast = Said(*question, tagger.pk, about, int(state), values, int(reason))
            said.append(
                cast._replace(milliseconds=reply.milliseconds, version=version, ballot=ballot.pk)
            )
            whole = own.get((*question, 0))
            takes_a_tick_back = about and not values
            if takes_a_tick_back and whole and whole.values == (about,):
                said.append(cast._replace(about=0, state=State.WITHDRAWN, reason=whole.reason))
    return said


def note_peek(person: User, products: Collection[int]) -> None:
    """Call it wherever a page shows these products' answers to someone who may tag."""
    if person.can_tag and products:
        known = Rows(Peek, tagger=person.pk, product__in=products).flat("product")
        bulk.insert(
            Peek, ["product", "tagger"], ((pk, person.pk) for pk in set(products) - set(known))
        )


def _checked(reply: Reply, taxonomy: Taxonomy) -> tuple[int, int, tuple[int, ...]]:
    """Its `about`, state and values. What was merged or retired while she was offline is fine."""
    attribute, values = (
        taxonomy.all_attributes.get(reply.attribute),
        tuple(sorted(set(reply.values))),
    )
    if attribute is None:
        raise Refused(f"No attribute has the id {reply.attribute}.")
    for pk in (*values, *filter(None, [reply.about])):
        if pk not in taxonomy.all_values or taxonomy.all_values[pk].attribute_id != attribute.pk:
            raise Refused(f"{attribute} has no value with the id {pk}.")
    if bool(values) != (reply.state == State.ANSWERED):
        raise Refused(f"{attribute}: values go with the state “answered”, and with no other.")
    if reply.about and values not in ((), (reply.about,)):
        raise Refused(f"{attribute}: an answer about one value cannot name another.")
    several = attribute.kind == Attribute.Kind.SEVERAL
    if len(values) > 1 and not several:
        raise Refused(f"{attribute} takes one value.")
    # Where only one value is possible, “it has this one” is a whole answer.
    return (0 if values and not several else reply.about), reply.state, values
