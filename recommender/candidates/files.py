"""The `recommendations` export."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from recommender.candidates.lists import (
    AUTO,
    COUNT,
    STRATEGIES,
    Candidate,
    candidates_for,
    ranked_by,
)
from recommender.models import Member
from recommender.space import jobs
from recommender.space.similar import Skus
from stylespace.core.bulk import chunks
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, Wanted

HEADER = ("member", "sku", "rank", "score", "reason")


def rows_for(
    member: str, candidates: Sequence[Candidate], skus: Mapping[int, str]
) -> Iterator[tuple[Any, ...]]:
    for rank, (product, score, reason, _) in enumerate(candidates, 1):
        yield member, skus[product], rank, score, reason


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    members = wanted.among(Member.objects.values_list("code", "pk"))
    if unknown := sorted(set(wanted.only or ()).difference(code for code, _ in members)):
        wanted.say(f"{len(unknown):,} listed member(s) are unknown, such as “{unknown[0]}”.")
    skus, strategy = Skus(), wanted.choices["strategy"]
    rank = candidates_for if strategy == AUTO else ranked_by  # A named one is for comparing.
    for chunk in chunks(members, 500):
        hers = Member.objects.in_bulk([pk for _, pk in chunk])
        chunk = [row for row in chunk if row[1] in hers]
        lists = rank([hers[pk] for _, pk in chunk], wanted.top, strategy)
        for (code, _), candidates in zip(chunk, lists, strict=True):
            yield from rows_for(code, candidates, skus)


EXPORT = ExportKind(
    "recommendations",
    "every member's candidates",
    HEADER,
    _rows,
    listed="member",
    top=COUNT,
    choices={"strategy": STRATEGIES},
    roles=[Role.STYLIST],
    needs=jobs.FOR_LISTS,
)
