"""The job that learns taggers' reliability again, and revises the answers that it changes."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import F

from catalog.models import Answer, Source
from catalog.tags import Given
from catalog.taxonomy import index
from stylespace.core import bulk, stamps
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import SLOW, JobKind, Progress
from stylespace.core.plurals import count_of
from stylespace.core.rows import Rows
from stylespace.core.turns import take_turn
from tagging import consensus, counting
from tagging.models import Fit, Vote
from tagging.queue import campaigns, planning
from tagging.reports import stored
from tagging.statistics.consensus import fit


def ask(attributes: Collection[int]) -> None:
    stale = index.current().origins(attributes)
    if Rows(Fit, attribute__in=stale).update("wanted") < len(stale):
        Fit.objects.bulk_create([Fit(pk, wanted=1) for pk in sorted(stale)], ignore_conflicts=True)
    want(JOB.name)


def on_taxonomy_edited(attributes: Collection[int], **_: Any) -> None:
    ask(attributes)


def _refit(progress: Progress) -> str:
    stale = list(Fit.objects.filter(wanted__gt=F("built")).values_list("attribute", "wanted"))
    revised = 0
    for done, (attribute, wanted) in enumerate(stale, 1):
        revised += _revise(attribute, _learn(attribute))
        Fit.objects.filter(attribute=attribute).update(built=wanted)
        progress(done, len(stale))
    stored.ask()
    return f"{count_of(len(stale), 'attribute')}, {count_of(revised, 'answer')} revised."


def _learn(attribute: int) -> dict[int, Given]:
    taxonomy = index.current()
    votes = Vote.objects.filter(attribute__in=taxonomy.origins([attribute]), current=True)
    retags = campaigns.retags(taxonomy)
    for cast in counting.by_attribute(votes, taxonomy):
        if cast.attribute.pk == attribute:
            reviewed = Answer.objects.filter(attribute=attribute, source=Source.REVIEWER)
            known = {
                pk: taxonomy.resolved(ids) for pk, ids in reviewed.values_list("product", "values")
            }
            learned = fit(consensus.counted(cast, taxonomy, retags).votes, known)
            with transaction.atomic():
                Fit.objects.filter(attribute=attribute).update(reliability=learned.as_json())
                stamps.renew(consensus.FITS)
            return consensus.derive(cast, taxonomy, retags, learned)
    return {}


def _revise(attribute: int, derived: dict[int, Given]) -> int:
    """`derived` was worked out with no lock held, so it only says where to look again."""
    answers = Answer.objects.filter(attribute=attribute, source=Source.CONSENSUS)
    differing, drifted = set(derived), defaultdict(list)
    for pk, product, *figures in answers.values_list("pk", "product", *Given._fields):
        old, new = Given(*figures), derived.get(product)
        differing.add(product)
        if new and new._replace(confidence=old.confidence) == old:
            differing.remove(product)
            if abs(old.confidence - new.confidence) >= 0.001:
                drifted[new.confidence].append(pk)  # A new vote replaces the row, and so this id.
    for batch in bulk.paced(bulk.chunks(drifted.items(), 50)):
        with transaction.atomic():
            for confidence, ids in batch:
                for chunk in bulk.chunks(ids):
                    Answer.objects.filter(pk__in=chunk).update(confidence=confidence)
    for products in bulk.paced(bulk.chunks(sorted(differing), 500)):
        with transaction.atomic():
            take_turn()
            consensus.update([(product, attribute) for product in products])
            planning.plan(products)
    return len(differing)


JOB = JobKind("consensus", "Consensus", SLOW, _refit, quiet=1.5, patience=45)
