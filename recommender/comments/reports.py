"""The themes as the pages, the API and the `themes` file give them."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce

from catalog.models import Product
from recommender.comments import jobs
from recommender.comments.models import Reading, Sentence, Theme
from recommender.models import Comment, Member
from recommender.space import stages
from stylespace.core import charts
from stylespace.core.jobs.running import owed
from stylespace.core.models import Role
from stylespace.core.tables.kinds import ExportKind, Wanted

HEADER = ("theme", "kind", "comments", "sentences", "representative", "keywords", "rating", "trend")
_NOTHING = {"comments": 0, "sentences": 0, "unthemed": 0, "months": [], "monthly": []}


def listed(kind: str = "", hidden: bool = False) -> QuerySet[Theme]:
    themes = Theme.objects.filter(merged_into=None, hidden=hidden, comments__gt=0)
    return themes.filter(**{"kind": kind} if kind else {}).order_by("kind", "-comments", "pk")


def summary(kind: str) -> dict[str, Any]:
    """With `notice`, which says why comments are not being read, if they are not."""
    figures, waiting = stages.figures(jobs.COUNTING).get(kind, _NOTHING), owed().in_bulk(jobs.NAMES)
    error = next((job.error for job in waiting.values() if job.error), "")
    return figures | {
        "unthemed_share": figures["unthemed"] / (figures["sentences"] or 1),
        "notice": jobs.MODEL.why_off() or error,
        "updating": bool(waiting) and not error,
        "progress": waiting[jobs.READING].outcome if jobs.READING in waiting else "",
    }


def quotes(themes: Iterable[Theme]) -> dict[int, list[str]]:
    themes = list(themes)
    ids = [pk for theme in themes for pk in theme.examples]
    texts = dict(Sentence.objects.filter(pk__in=ids).values_list("pk", "text"))
    return {theme.pk: [texts[pk] for pk in theme.examples if pk in texts] for theme in themes}


def said_of_most(theme: Theme) -> list[dict[str, Any]]:
    products = Product.objects.in_bulk([pk for pk, *_ in theme.products])
    return [
        {"product": products[pk], "comments": count, "of": every, "share": count / every}
        for pk, count, every in theme.products
        if pk in products
    ]


def chart(themes: Iterable[Theme], figures: dict[str, Any]) -> dict[str, Any] | None:
    """Each theme's percentage of the month's comments."""
    series = {
        str(theme): [
            100 * n / (of or 1) for n, of in zip(theme.months, figures["monthly"], strict=False)
        ]
        for theme in themes
    }
    months = [f"{date.fromisoformat(f'{month}-01'):%b}" for month in figures["months"]]
    return charts.lines(months, series, unit="%") if series and len(months) > 1 else None


def _shares(sentences: QuerySet[Sentence], comments: QuerySet[Comment]) -> list[dict[str, Any]]:
    heads = sentences.exclude(theme=None).values_list(Coalesce("theme__merged_into", "theme"))
    if not (counts := dict(heads.annotate(comments=Count("comment", distinct=True)))):
        return []
    every = Reading.objects.filter(comment__in=comments).count()
    themes = Theme.objects.filter(pk__in=counts, hidden=False).only("name", "side", "keywords")
    return [
        {
            "theme": theme,
            "comments": counts[theme.pk],
            "of": every,
            "share": counts[theme.pk] / every,
        }
        for theme in sorted(themes, key=lambda theme: (-counts[theme.pk], theme.pk))
    ]


def of_product(product: Product) -> list[dict[str, Any]]:
    comments = Comment.objects.filter(product=product, kind="feedback")
    return _shares(Sentence.objects.filter(product=product), comments)


def of_member(member: Member) -> list[dict[str, Any]]:
    comments = member.comments.filter(kind="feedback")
    return _shares(Sentence.objects.filter(comment__in=comments), comments)


def rows(themes: Iterable[Theme]) -> Iterator[tuple[Any, ...]]:
    said = quotes(themes := list(themes))
    for t in themes:
        words, trend = ", ".join(t.keywords), t.trend and t.trend["direction"]
        quote = next(iter(said[t.pk]), "")
        yield str(t), t.kind, t.comments, t.sentences, quote, words, t.rating, trend


def _exported(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    if notice := summary("feedback")["notice"]:
        wanted.say(notice)
    elif not listed().exists():
        wanted.say("There are too few comments that say the same thing to make a theme.")
    return rows(listed())


EXPORT = ExportKind(
    "themes",
    "the themes of members' comments",
    HEADER,
    _exported,
    roles=(Role.STYLIST,),
    needs=jobs.NAMES,
)
