"""The job that works out what the pages say of each theme, and what the blend knows of them."""

import time
from collections import Counter
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import BigIntegerField, Exists, F, OuterRef
from django.db.models.functions import Coalesce

from catalog import phrases
from recommender.comments import jobs
from recommender.comments.models import Embedding, Reading, Sentence, Theme
from recommender.engine.ranking.mentions import Mentions
from recommender.engine.themes.keywords import keywords
from recommender.engine.themes.sentences import gist
from recommender.engine.themes.sides import NO
from recommender.engine.themes.trends import trends
from recommender.models import Comment
from recommender.space import jobs as space_jobs
from recommender.space import stages
from recommender.steering import clauses
from stylespace.core import bulk
from stylespace.core.jobs.registry import Progress
from stylespace.core.plurals import count_of
from stylespace.core.turns import take_turn

READ, EXAMPLES, PRODUCTS, MONTHS = 200, 8, 12, 12
THIN = 10  # A chart neither starts nor ends on a month with fewer comments.
ASKED_BY = 0.4  # The share of a theme's sentences that must name a thing.
_UNSAID: dict[str, Any] = {
    "comments": 0,
    "sentences": 0,
    "trend": None,
    "examples": [],
    "products": [],
}
Said = list[tuple[int, str]]


class Tally:
    """The comments of one kind that have been read, as arrays in the order of their ids."""

    def __init__(self, kind: str, heads: dict[int, int]) -> None:
        columns = bulk.columns(
            Comment.objects.filter(kind=kind, pk__in=Reading.objects.values("comment")),
            "pk",
            Coalesce("product", 0),
            Coalesce("member", -F("pk"), output_field=BigIntegerField()),
            Coalesce(bulk.Seconds("at"), 0),
            Coalesce(bulk.hundredths(F("rating")), -1),
        )
        order = np.argsort(columns[0])
        self.ids, self.products, self.speakers, seconds, self.ratings = np.array(columns)[:, order]
        dated = (seconds > 0) & (seconds < time.time() + 86_400)
        self.days = np.where(dated, seconds / 86_400, np.nan)
        months = seconds.astype("M8[s]").astype("M8[M]").astype(int)
        self.months = np.where(dated, months, -1)
        known = np.flatnonzero(np.bincount(months[dated]) >= THIN)
        last = known.max(initial=-1)
        self.span = np.arange(max(known.min(initial=last + 1), last + 1 - MONTHS), last + 1)
        self.sentences, comments, themes, self.closeness = bulk.columns(
            Sentence.objects.filter(comment__kind=kind),
            *("pk", "comment", Coalesce("theme", 0), "closeness"),
        )
        self.places = np.searchsorted(self.ids, comments)
        head = np.array([heads.get(pk, 0) for pk in range(themes.max(initial=0) + 1)])
        self.heads = head[themes] * np.isin(comments, self.ids)
        present = np.setdiff1d(self.heads, 0).tolist()
        self.rows = {pk: np.flatnonzero(self.heads == pk) for pk in present}
        self.comments = {pk: np.unique(self.places[rows]) for pk, rows in self.rows.items()}
        self.of_product = np.bincount(self.products)

    def monthly(self, places: np.ndarray | slice) -> list[int]:
        return (self.months[places] == self.span[:, None]).sum(axis=1).tolist()

    def summary(self) -> dict[str, Any]:
        return {
            "comments": len(self.ids),
            "sentences": len(self.sentences),
            "unthemed": int((self.heads == 0).sum()),
            "months": self.span.astype("M8[M]").astype(str).tolist(),
            "monthly": self.monthly(slice(None)),
        }

    def figures(self, theme: int) -> dict[str, Any]:
        rows, places = self.rows[theme], self.comments[theme]
        rated = self.ratings[places][self.ratings[places] >= 0]
        most = Counter(filter(None, self.products[places].tolist())).most_common(PRODUCTS)
        central = self.sentences[rows[np.lexsort((self.sentences[rows], -self.closeness[rows]))]]
        texts = _texts(central[:READ])
        distinct: dict[str, int] = {}
        for pk in filter(texts.__contains__, central[:READ].tolist()):
            distinct.setdefault(texts[pk].lower().rstrip(".! "), pk)
        return {
            "comments": len(places),
            "sentences": len(rows),
            "rating": rated.mean() / 100 if len(rated) else None,
            "examples": list(distinct.values())[:EXAMPLES],
            "products": [[pk, count, int(self.of_product[pk])] for pk, count in most],
            "months": self.monthly(places),
        }

    def said(self, theme: int) -> Said:
        """An even sample of its sentences, each with its speaker."""
        rows = self.rows[theme][:: len(self.rows[theme]) // (2 * READ) + 1]
        texts = _texts(self.sentences[rows])
        pairs = zip(self.speakers[self.places[rows]].tolist(), self.sentences[rows], strict=True)
        return [(speaker, texts[pk]) for speaker, pk in pairs if pk in texts]

    def mentions(self, themes: list[int]) -> Mentions:
        groups = {0: np.arange(len(self.ids))} | {pk: self.comments[pk] for pk in themes}
        places = np.concatenate(list(groups.values()))
        labels = np.repeat(list(groups), [len(own) for own in groups.values()])
        every = Mentions(self.products[places], labels, self.days[places])
        return every.where((every.products > 0) & ~np.isnan(every.days))


def _texts(ids: np.ndarray) -> dict[int, str]:
    return dict(Sentence.objects.filter(pk__in=ids.tolist()).values_list("pk", "text"))


def _asks(said: Said, refusal: bool) -> list[dict[str, Any]]:
    """What many of them name. For a refusal, the stock that matters is what they refuse."""
    finder = phrases.current()
    named = Counter(
        thing
        for _, text in said
        for thing in {
            (thing.meanings, ask.denied)
            for ask in clauses.read(text, finder)
            for thing in ask.things
            if thing.meanings
        }
    )
    return [
        {"meanings": meanings, "denied": denied and not refusal}
        for (meanings, denied), count in sorted(named.items())
        if count >= ASKED_BY * len(said)
    ]


def count(progress: Progress) -> str:
    Embedding.objects.filter(~Exists(Sentence.objects.filter(digest=OuterRef("pk")))).delete()
    themes = Theme.objects.in_bulk()
    heads = {pk: theme.merged_into_id or pk for pk, theme in themes.items()}
    tallies = {kind: Tally(kind, heads) for kind in Comment.Kind.values}
    figures: dict[int, dict[str, Any]] = {}
    for kind, tally in tallies.items():
        said = {pk: tally.said(pk) for pk in tally.rows}
        cut = gist if kind == "request" else str
        words = keywords({pk: [(who, cut(text)) for who, text in said[pk]] for pk in said})
        moves = trends(tally.days, tally.comments)
        for pk in said:
            asks = _asks(said[pk], themes[pk].side == NO) if kind == "request" else []
            more = {"keywords": words[pk], "trend": moves.get(pk), "asks": asks}
            figures[pk] = tally.figures(pk) | more
    with transaction.atomic():
        take_turn()
        for pk, theme in themes.items():
            # A merged theme keeps its keywords, by which it is known if it is to be parted again.
            none = _UNSAID if theme.merged_into_id else _UNSAID | {"keywords": []}
            Theme.objects.filter(pk=pk).update(**figures.get(pk, none))
    feedback = tallies["feedback"]
    mentions = feedback.mentions([pk for pk in feedback.rows if not themes[pk].hidden])
    summaries = {kind: tally.summary() for kind, tally in tallies.items()}
    later = (space_jobs.BLEND, space_jobs.BACKTEST) if len(mentions.days) else ()
    stages.publish(jobs.COUNTING, summaries, later, **mentions._asdict())
    return f"{count_of(len(figures), 'theme')}."
