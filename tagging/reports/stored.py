"""The job that works the reports out, and reading what it left."""

from typing import Any

from django.utils import timezone

from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import SLOW, JobKind, Progress
from tagging.models import Report
from tagging.reports import agreement, completeness, taggers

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


def _work_out(progress: Progress) -> str:
    for done, (name, work_out) in enumerate(_PARTS.items(), 1):
        Report(name=name, at=timezone.now(), figures=work_out()).save()
        progress(done, len(_PARTS))
    return "Agreement, taggers and completeness."


JOB = JobKind("reports", "Tagging reports", SLOW, _work_out, quiet=0.5, patience=60)
