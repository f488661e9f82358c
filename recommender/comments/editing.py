"""Renaming, hiding and merging themes. Each can be undone."""

from django.db import transaction

from recommender.comments import jobs
from recommender.comments.models import Theme
from recommender.models import NAME
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.names import tidy
from stylespace.core.turns import take_turn


@transaction.atomic
def change(theme: Theme, **changes: str | bool | int | None) -> Theme:
    """Takes `name` (empty for its keywords), `hidden` and `merged_into` (an id; None parts it)."""
    take_turn()
    if "name" in changes:
        changes["name"] = name = tidy(str(changes["name"]))
        if len(name) > NAME or "\0" in name:
            raise Refused(f"A theme's name has at most {NAME} characters.")
    if (into := changes.get("merged_into")) is not None:
        others = Theme.objects.filter(kind=theme.kind, merged_into=None).exclude(pk=theme.pk)
        if not others.filter(pk=into).exists():
            raise Refused(f"Choose another {theme.kind} theme, which is not merged itself.")
        theme.parts.update(merged_into=into)
    if changes and not Theme.objects.filter(pk=theme.pk).update(**changes):
        raise Refused("This theme has just been replaced by newer ones.")
    want(jobs.COUNTING)
    theme.refresh_from_db()
    return theme


def find_again() -> None:
    if reason := jobs.MODEL.why_off():
        raise Refused(reason)
    want(jobs.READING)
    want(jobs.CLUSTERING)
