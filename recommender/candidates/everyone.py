"""Lists for very many members, shared among the workers."""

from collections.abc import Iterable, Iterator

from recommender.candidates.lists import AUTO, COUNT, Candidate, candidates_for, ranked_by
from recommender.models import Member
from stylespace.core.bulk import chunks
from stylespace.core.jobs import parts
from stylespace.core.jobs.registry import LONG

MEMBERS = 250


def _some(part: tuple[list[int], int, str]) -> list[tuple[int, list[Candidate]]]:
    ids, count, strategy = part
    found = Member.objects.in_bulk(ids)
    members = [found[pk] for pk in ids if pk in found]
    rank = candidates_for if strategy == AUTO else ranked_by  # A named one is for comparing.
    lists = rank(members, count, strategy) if members else []
    return [(member.pk, hers) for member, hers in zip(members, lists, strict=True)]


def lists_for(
    members: Iterable[int], count: int = COUNT, strategy: str = AUTO
) -> Iterator[tuple[int, list[Candidate]]]:
    """In the order given, less anyone who is erased meanwhile."""
    asked = ((chunk, count, strategy) for chunk in chunks(members, MEMBERS))
    for found in parts.fan_out(LONG, _some, asked):
        for member, hers in found:
            yield member, list(map(Candidate._make, hers))
