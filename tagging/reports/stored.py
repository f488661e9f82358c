"""The job that works the reports out, and reading what it left."""

from typing import Any

from django.utils import timezone

from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import SLOW, JobKind, Progress
from stylespace.core.models import User
from tagging.models import Report
from tagging.reports import agreement, completeness, taggers

RECORD = ("tagger", "votes", "agreement", "comparisons", "gold_right", "gold_asked", "seconds")
PAIR = ("tagger", "other", "shared", "agreement", "cohen_kappa")
_PARTS = {
    "agreement": agreement.work_out,
    "taggers": taggers.work_out,
    "completeness": completeness.work_out,
}


def ask(**_: Any) -> None:
    want(JOB.name)


def read(name: str) -> Report:
    """Ids that were keys come back as text, as JSON has them."""
    return Report.objects.filter(name=name).first() or Report(name=name, figures={})


def records() -> list[dict[str, Any]]:
    """Each tagger's, the busiest first."""
    agreeing, own = read("agreement").figures.get("taggers", {}), read("taggers").figures
    names = dict(User.objects.values_list("pk", "username"))
    rows = (
        (
            names[int(pk)],
            hers["votes"],
            *agreeing.get(pk, (None, 0)),
            *(hers["gold"] or (0, 0)),
            hers["pace"],
        )
        for pk, hers in sorted(own.items(), key=lambda item: -item[1]["votes"])
    )
    return [dict(zip(RECORD, row, strict=True)) for row in rows]


def pairs() -> list[dict[str, Any]]:
    names = dict(User.objects.values_list("pk", "username"))
    return [
        dict(zip(PAIR, (names[one], names[other], *rest), strict=True))
        for one, other, *rest in read("agreement").figures.get("pairs", [])
    ]


def _work_out(progress: Progress) -> str:
    for done, (name, work_out) in enumerate(_PARTS.items(), 1):
        Report(name=name, at=timezone.now(), figures=work_out()).save()
        progress(done, len(_PARTS))
    return "Agreement, taggers and completeness."


JOB = JobKind("reports", "Tagging reports", SLOW, _work_out, quiet=0.5, patience=60)
