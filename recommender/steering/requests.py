"""Each member's standing request, and what stylists have removed from it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, F, OuterRef
from django.db.models.functions import Coalesce

from catalog.browsing.listing import padded
from recommender.models import Box, Comment, Member
from recommender.steering import reading
from recommender.steering.models import SetAside
from recommender.steering.reading import Wish
from stylespace.core.bulk import grouped
from stylespace.core.errors import Refused


@dataclass(frozen=True)
class Asked:
    """Her latest request. A box answers its wishes; each “no” holds until her next request."""

    comment: Comment
    understood: list[Wish]
    removed: set[str]
    answered: bool

    def standing(self, denied: bool) -> list[Wish]:
        if self.answered and not denied:
            return []
        return [w for w in self.understood if w.denied == denied and w.key not in self.removed]

    def ruled_out(self, size: int) -> np.ndarray:
        masks = (padded(wish.pieces, size) for wish in self.standing(denied=True))
        return np.any([np.zeros(size, bool), *masks], axis=0)

    def met(self, size: int) -> np.ndarray:
        """How many of the subjects that she asks about each piece satisfies."""
        subjects: dict[str, np.ndarray] = {}
        for wish in self.standing(denied=False):
            subjects[wish.subject] = padded(wish.pieces, size) | subjects.get(wish.subject, False)
        return sum(subjects.values(), np.zeros(size, np.int8))

    def about(self, product: int, denied: bool) -> list[str]:
        return [w.label for w in self.standing(denied) if w.pieces[product : product + 1].any()]


def of_members(members: Collection[Member]) -> dict[int, Asked]:
    """For up to a chunk. Those who have asked for nothing are left out."""
    written = Coalesce("at", "stored_at")
    sent_since = Box.objects.filter(member=OuterRef("member"), shipped_at__gt=OuterRef("written"))
    notes = Comment.objects.filter(member__in=[m.pk for m in members], kind=Comment.Kind.REQUEST)
    notes = notes.annotate(written=written).annotate(boxed=Exists(sent_since))
    latest = {note.member_id: note for note in notes.order_by(F("written").asc(), "pk")}
    if not latest:
        return {}
    aside = SetAside.objects.filter(comment__in=[note.pk for note in latest.values()])
    removed, reader = grouped(aside, "comment", "key"), reading.current()
    return {
        member.pk: Asked(
            note,
            reader.read(note.text),
            {key for (key,) in removed[note.pk]},
            note.boxed or bool(member.last_box and member.last_box > note.written.date()),
        )
        for member in members
        if (note := latest.get(member.pk))
    }


def of(member: Member) -> Asked | None:
    return of_members([member]).get(member.pk)


def set_aside(member: Member, key: str, removed: bool) -> None:
    asked = of(member)
    if asked is None or key not in {wish.key for wish in asked.understood}:
        raise Refused("Her latest request does not say that.")
    if removed:
        SetAside.objects.get_or_create(comment=asked.comment, key=key)
    else:
        SetAside.objects.filter(comment=asked.comment, key=key).delete()
