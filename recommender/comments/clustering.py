"""The job that finds themes afresh, and keeps those that people have worked on."""

import numpy as np
from django.db import transaction
from django.db.models import Q

from recommender.comments import jobs, placing
from recommender.comments.jobs import MODEL
from recommender.comments.models import Sentence, Theme
from recommender.engine.themes import finding, joining
from recommender.engine.themes.sides import VERDICTS
from recommender.models import Comment
from recommender.space import stages
from stylespace.core import bulk
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import Progress
from stylespace.core.plurals import count_of
from stylespace.core.turns import take_turn

EDITED = ~Q(name="") | Q(hidden=True) | Q(merged_into__isnull=False) | Q(parts__isnull=False)


def cluster(progress: Progress) -> str:
    if reason := MODEL.why_off():
        return reason
    counts = {kind: Comment.objects.filter(kind=kind).count() for kind in Comment.Kind.values}
    for kind in counts:
        ids = np.sort(bulk.columns(Sentence.objects.filter(comment__kind=kind), "pk")[0])
        sample = np.random.default_rng(0).permutation(ids)[: finding.SAMPLE].tolist()
        _, vectors, sides = placing.embedded(Sentence.objects.filter(pk__in=sample))
        _carry_over(kind)
        _renew(kind, list(finding.centres(vectors, sides, kind)))
        for at, chunk in enumerate(bulk.paced(bulk.chunks(ids.tolist()))):
            progress(at * bulk.CHUNK, len(ids))
            placing.place(Sentence.objects.filter(pk__in=chunk), kind)
    with transaction.atomic():
        take_turn()
        Theme.objects.filter(model="").exclude(EDITED).delete()
        # One that was edited while its sentences were leaving gets them back.
        if Theme.objects.filter(model="").update(model=MODEL.source):
            want(jobs.CLUSTERING)
        want(jobs.COUNTING)
    stages.publish(jobs.CLUSTERING, {"model": MODEL.source, "comments": counts})
    return f"{count_of(Theme.objects.count(), 'theme')}."


def _carry_over(kind: str) -> None:
    """Another model's centres mean nothing to this one, but their sentences still do."""
    for theme in Theme.objects.filter(kind=kind).exclude(model=MODEL.source):
        own = Sentence.objects.filter(theme=theme).values_list("pk", flat=True)[: bulk.CHUNK]
        ids, vectors, _ = placing.embedded(Sentence.objects.filter(pk__in=list(own)))
        if ids:
            centre = joining.pack(vectors.mean(axis=0))
            Theme.objects.filter(pk=theme.pk).update(centre=centre, model=MODEL.source)


@transaction.atomic
def _renew(kind: str, found: list[tuple[str, np.ndarray]]) -> None:
    """A theme found again keeps its id. An edited one keeps its centre too, found or not."""
    take_turn()
    themes = Theme.objects.filter(kind=kind)
    edited = set(themes.filter(EDITED).values_list("pk", flat=True))
    old = {theme: joining.unpack([theme.centre])[0] for theme in themes.filter(model=MODEL.source)}
    themes.exclude(pk__in=edited).update(model="")
    for side, centre in found:
        near = {theme: float(own @ centre) for theme, own in old.items() if theme.side == side}
        same = [theme for theme in near if side in VERDICTS or near[theme] >= finding.SAME]
        if edited.isdisjoint(theme.pk for theme in same):
            theme = max(same, key=near.__getitem__, default=Theme(kind=kind, side=side))
            if same:
                del old[theme]
            theme.centre, theme.model = joining.pack(centre), MODEL.source
            theme.save()
