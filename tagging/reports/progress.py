"""How far each campaign has come, and when it should finish."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Min, Sum
from django.utils import timezone

from catalog.browsing import listing
from catalog.taxonomy import index
from tagging.models import Ballot, Task
from tagging.queue import campaigns
from tagging.queue.campaigns import Reach
from tagging.reports.taggers import seconds_a_product


@dataclass
class Progress:
    reach: Reach
    total: int
    left: int  # Products with a question that nobody has answered.
    checks: int  # Products that wait for a second opinion.
    hours: float | None = None
    finish: datetime | None = None

    @property
    def done(self) -> int:
        return max(self.total - self.left, 0)


def of_campaigns() -> list[Progress]:
    """The finish assumes the last week's daily pace, and that newer campaigns go first."""
    now = timezone.now()
    week = Ballot.objects.filter(at__gt=now - timedelta(days=7)).aggregate(
        n=Sum("products"), since=Min("at")
    )
    daily = week["n"] / max((now - week["since"]) / timedelta(days=1), 1) if week["n"] else 0
    tasks = Task.objects.values_list("campaign", "first").annotate(Count("product", distinct=True))
    counts = {(campaign, first): count for campaign, first, count in tasks}
    shop, pace, ahead, found = listing.current(), seconds_a_product(), 0, []
    for reach in campaigns.everything(index.current()):
        left, checks = (counts.get((reach.campaign.pk, first), 0) for first in (True, False))
        progress = Progress(reach, reach.size(shop), left, checks)
        work = left * max(reach.campaign.overlap, 1) + checks
        ahead += work
        if work and pace:
            progress.hours = work * pace / 3600
        if work and daily:
            progress.finish = now + timedelta(days=min(ahead / daily, 3650))
        found.append(progress)
    return found
