"""The `recommendations` export."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from catalog.models import Product
from recommender.candidates.lists import COUNT, Candidate, candidates_for
from recommender.members.events import histories
from recommender.models import Member
from recommender.space import snapshot
from stylespace.core.bulk import chunks
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, Wanted

HEADER = ("member", "sku", "rank", "score", "reason")


def rows_for(
    member: str, candidates: Sequence[Candidate], skus: Mapping[int, str]
) -> Iterator[tuple[Any, ...]]:
    for rank, (product, score, reason) in enumerate(candidates, 1):
        yield member, skus.get(product) or Product.objects.get(pk=product).sku, rank, score, reason


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    members = sorted(
        row for row in Member.objects.values_list("code", "pk") if wanted.keeps(row[0])
    )
    if unknown := sorted(set(wanted.only or ()).difference(code for code, _ in members)):
        wanted.say(f"{len(unknown):,} listed member(s) are unknown, such as “{unknown[0]}”.")
    skus = dict(Product.objects.values_list("pk", "sku"))
    for chunk in chunks(members):
        lists = candidates_for(histories([pk for _, pk in chunk]), wanted.top)
        for (code, _), candidates in zip(chunk, lists, strict=True):
            yield from rows_for(code, candidates, skus)


EXPORT = ExportKind(
    "recommendations",
    "every member's candidates",
    HEADER,
    _rows,
    listed="member",
    top=COUNT,
    choices={"strategy": ("auto", "taste-graph")},
    roles=[Role.STYLIST],
    needs=snapshot.JOBS,
)
