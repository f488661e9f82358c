"""The job that drafts a box for everyone who is due, from one shared stock."""

from django.db import transaction

from recommender.boxes import boxes
from recommender.boxes.suggesting import Shortlist, pack, shortlist
from recommender.candidates.everyone import lists_for
from recommender.engine import boxing
from recommender.members import due
from stylespace.core import bulk, shop
from stylespace.core.errors import fingerprint
from stylespace.core.jobs.registry import LONG, JobKind, Progress
from stylespace.core.plurals import count_of
from stylespace.core.turns import take_turn


def shortlists_of_the_due(progress: Progress = lambda done, total: None) -> list[Shortlist]:
    members, size = due.due().filter(due.free_for(None)).in_bulk(), shop.current().box_size
    found: list[Shortlist] = []
    for pk, candidates in lists_for(members):
        found.append(shortlist(members[pk], candidates, None, size))
        if len(found) % 100 == 0:
            progress(len(found), 2 * len(members))
    return found


def _draft_all(progress: Progress) -> str:
    found, drafted = shortlists_of_the_due(progress), 0
    units = {variant: count for hers in found for variant, count in hers.units.items()}
    plans = list(zip(found, boxing.fill([hers.order for hers in found], units), strict=True))
    for number, chunk in enumerate(bulk.paced(bulk.chunks(plans, 20))):
        with transaction.atomic():
            take_turn()
            # Meanwhile a stylist may have taken her, or her profile may have changed.
            still = (
                due.due().filter(due.free_for(None)).in_bulk([hers.member.pk for hers, _ in chunk])
            )
            for hers, chosen in chunk:
                if (
                    chosen
                    and (now := still.get(hers.member.pk))
                    and fingerprint(now) == fingerprint(hers.member)
                ):
                    drafted += bool(pack(boxes.draft_for(now, None), hers, chosen))
            progress(len(found) + 20 * number, 2 * len(found))
    missed = [str(hers.member) for hers, chosen in plans if not chosen]
    named = ", ".join(missed[:10]) + " and more" * (len(missed) > 10)
    why = f" No piece in stock could be checked and kept to budget for {named}." if missed else ""
    return (
        f"Drafted {count_of(drafted, 'box', 'es')} for {count_of(len(found), 'due member')}.{why}"
    )


JOB = JobKind("drafting", "Draft today's boxes", LONG, _draft_all)
