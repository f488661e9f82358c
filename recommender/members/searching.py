"""Finds members by name or id, for the page and the API."""

from django.db.models import Q, QuerySet

from recommender.models import Member, folded

MOST_WORDS = 5


def matching(members: QuerySet[Member], text: str) -> QuerySet[Member]:
    """Those whose id or name has every word. A name's case and accents do not count."""
    for word in text.split()[:MOST_WORDS]:
        as_typed = Q(code__icontains=word) | Q(name__icontains=word)
        members = members.filter(as_typed | Q(search__contains=folded(word) or word))
    return members
