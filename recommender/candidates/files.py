"""The `recommendations` export."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from catalog.products import AllSkus
from recommender.candidates.everyone import lists_for
from recommender.candidates.lists import (
    COUNT,
    STRATEGIES,
    Candidate,
)
from recommender.models import Member
from recommender.space import jobs
from stylespace.core.models import Role
from stylespace.core.plurals import count_of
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
        listed = count_of(len(unknown), "listed member", " is,s are")
        wanted.say(f"{listed} unknown, such as “{unknown[0]}”.")
    skus, codes = AllSkus(), {pk: code for code, pk in members}
    for pk, candidates in lists_for(codes, wanted.top, wanted.choices["strategy"]):
        yield from rows_for(codes[pk], candidates, skus)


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
