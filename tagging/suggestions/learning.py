"""The job that learns each attribute from its accepted tags, and guesses where it is unanswered."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import transaction

from catalog.colour_names import colour_of
from catalog.models import Attribute, Named, Source
from catalog.signals import ENCODINGS, PRODUCTS, TAXONOMY
from catalog.taxonomy import index
from stylespace.core import stamps
from stylespace.core.fields import Ids
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import Progress
from tagging.models import Guesses
from tagging.queue import planning
from tagging.queue.needs import CATEGORY
from tagging.statistics import guessing
from tagging.statistics.guessing import FEWEST_EXAMPLES, Cue, Guesser
from tagging.suggestions import guesses, naming
from tagging.suggestions.evidence import Evidence
from tagging.suggestions.guesses import ENOUGH, OTHER
from tagging.suggestions.measuring import measure

MOST_VALUES = 150  # The commonest are guessed.
UNLIKELY = 0.02
UNTAUGHT = 0.3  # With too few examples, a guess below this is no better than none.
UNFILLED = 0.49  # Shown, but not filled in.
AS_WRITTEN = 0.75  # What words alone are trusted with, as where they name a value.


def learn(progress: Progress) -> str:
    version = [stamps.current(name) for name in (PRODUCTS, TAXONOMY, ENCODINGS, naming.STAMP)]
    version += [naming.MODEL.setup(), guesses.METHOD]
    taxonomy = index.current()
    evidence, learned = Evidence(taxonomy), 0
    questions = [CATEGORY] * bool(taxonomy.categories) + [a.pk for a in taxonomy.asking_order]
    known = dict(Guesses.objects.values_list("attribute", "inputs"))
    for done, pk in enumerate(questions):
        progress(done, len(questions))
        question = _Question(evidence, pk)
        inputs = repr((version, question.examples, question.open.tolist())).encode()
        if known.get(pk) != (digest := hashlib.sha256(inputs).hexdigest()[:32]):
            rows, figures = question.guess()
            figures["waiting"], doubts = len(np.unique(rows["product"])), figures.pop("doubts")
            with transaction.atomic():
                Guesses(pk, digest, figures, doubts, guesses.packed(rows)).save()
                stamps.renew(guesses.STAMP)
            learned += 1
    with transaction.atomic():
        if Guesses.objects.exclude(pk__in=questions).delete()[0]:
            stamps.renew(guesses.STAMP)
    planning.reorder()
    if learned and not naming.MODEL.why_off():
        want(naming.JOB.name)
    return f"{learned:,} of {len(questions):,} questions learned again."


class _Question:
    def __init__(self, evidence: Evidence, pk: int) -> None:
        self.evidence, self.pk, taxonomy = evidence, pk, evidence.taxonomy
        self.examples, answered = evidence.answers(pk)
        self.open = np.setdiff1d(evidence.ids, list(answered))
        attribute = taxonomy.all_attributes.get(pk)
        self.several = bool(attribute and attribute.kind == Attribute.Kind.SEVERAL)
        if attribute and attribute.categories:
            scope = [0, *taxonomy.scope(attribute)]
            self.open = self.open[np.isin(evidence.category[self.open], scope)]
        counts = Counter(value for values, _ in self.examples.values() for value in values)
        offered: Sequence[Named] = taxonomy.values(attribute) if attribute else taxonomy.categories
        offered = sorted(offered, key=lambda value: -counts[value.pk])[:MOST_VALUES]
        # Without it, pieces like those of a split value would get the next best, with confidence.
        last = [OTHER] * bool(counts.keys() - {value.pk for value in offered})
        last += [] if self.several else [guesses.NONE]
        self.values = np.array([value.pk for value in offered] + last)
        self.names = [value.name for value in offered] + [""] * len(last)
        self.trust = 0.4 if taxonomy.is_narrower(pk) else 1.0
        self.colours = sum(bool(colour_of(n)) for n in self.names) >= max(2, len(self.names) / 2)
        # Any photo shows a category and a colour. Other questions need examples to prove that.
        self.plain = self.colours or pk == CATEGORY

    def _lessons(self) -> dict[int, Ids]:
        """The examples, less those that say one thing of a few products and nothing of the rest."""

        def one_sided(answers: list[Ids]) -> bool:
            return len(set(answers)) < 2 and len(answers) < len(self.open)

        filed = {pk: own for pk, (own, source) in self.examples.items() if source == Source.IMPORT}
        label = one_sided(list(filed.values()))  # Such as “Sale: Yes”, whose absence means no.
        lessons = {
            product: values
            for product, (values, _) in self.examples.items()
            if (self.several or len(values) < 2) and not (label and product in filed)
        }
        # As after one page of the grid.
        return {} if self._by_file_alone and one_sided(list(lessons.values())) else lessons

    def _guesser(self) -> tuple[Guesser, list[np.ndarray]]:
        """With it, masks of the open products whose photos show the answer."""
        lessons, column = self._lessons(), {pk: at for at, pk in enumerate(self.values.tolist())}
        truth = np.zeros((len(lessons), len(column)), bool)
        for row, values in enumerate(lessons.values()):
            columns = [column[pk if pk in column else OTHER] for pk in values]
            truth[row, columns or [-1] * (not self.several)] = True
        evidence, rows = self.evidence, np.array(list(lessons), np.int64)
        readable, by_photo = evidence.readable(self.pk, rows), self._by_photo(truth)
        cues = evidence.text_cues(self.pk, self.values.tolist(), self.trust, readable) + by_photo
        views = evidence.views_for(self.pk, readable) if len(rows) >= FEWEST_EXAMPLES else []
        shown = [cue.has[self.open] for cue in by_photo if cue.has is not None and self.plain]
        return Guesser(views, cues, rows, truth, self.several), shown

    def _by_photo(self, truth: np.ndarray) -> list[Cue]:
        if not self.plain and len(truth) < FEWEST_EXAMPLES:
            return []
        weight = (0.85 if self.plain else 0.3) * self.trust
        cues = self.evidence.name_cues(self.pk, self.values.tolist(), weight)
        if self.colours:
            rare = truth.sum(axis=0) < 0.05 * len(truth)
            cues += self.evidence.colour_cues(
                self.names, rare, 3 * self.trust, next(iter(cues), None)
            )
        return cues

    @property
    def _by_file_alone(self) -> bool:
        return sum(source > Source.IMPORT for _, source in self.examples.values()) < ENOUGH

    def guess(self) -> tuple[np.ndarray, dict[str, Any]]:
        guesser, shown = self._guesser()
        count, said = len(guesser.examples), self.evidence.said[self.pk]
        named = np.isin(self.open, [pk for pk, own in said.items() if own.named])
        ceiling = np.full(len(self.open), 1 - 1 / (count + 7))  # Few examples prove little.
        if count < FEWEST_EXAMPLES:
            ceiling *= np.any([named, *shown], axis=0)
        elif self._by_file_alone and self.pk != CATEGORY and len(self.open):
            whole = self.evidence.views_for(self.pk, np.ones(self.evidence.size, bool))
            usual = guessing.typicality(whole, guesser.examples, self.open)
            usual[(usual < UNTAUGHT) & (len(self.examples) < len(self.open))] = 0
            # A stone's colour, unlike the piece's, is not there in every photo.
            evident = np.any([named, *shown], axis=0) if self.trust == 1 else named
            ceiling = np.where(evident, ceiling, np.minimum(ceiling, usual))
        if guesser.views:  # With nothing to go on, the commonest answer must not be filled in.
            linked = (view.links(self.open, guesser.examples) for view in guesser.views)
            blank = ~np.any([named, *linked], axis=0)
            ceiling[blank] = np.minimum(ceiling[blank], UNFILLED)
        torn = np.isin(self.open, [pk for pk, own in said.items() if own.conflict])
        ceiling[torn] = UNFILLED
        bare = [pk for pk, own in said.items() if own.lacking and not own.named]
        # A file seldom has examples of “none”, so until people give some, the words are believed.
        lacking = np.isin(self.open, bare) & self._by_file_alone
        ceiling[lacking] = 0
        floor = np.where(named, 0, UNTAUGHT if count < FEWEST_EXAMPLES else 0)
        parts = np.array_split(np.flatnonzero(ceiling > UNLIKELY), len(self.open) // 2_048 + 1)
        rows = [self._rows(guesser, self.open[p], ceiling[p], floor[p], torn[p]) for p in parts]
        rows.append(guesses.of_none(self.open[lacking], AS_WRITTEN))
        found = np.concatenate(rows)
        found = found[np.argsort(found["product"], kind="stable")]
        settled = {pk for pk, (_, source) in self.examples.items() if source == Source.REVIEWER}
        return found, measure(guesser, self.values, settled)

    def _rows(
        self,
        guesser: Guesser,
        products: np.ndarray,
        ceiling: np.ndarray,
        floor: np.ndarray,
        torn: np.ndarray,
    ) -> np.ndarray:
        if not len(products):
            return np.zeros(0, guesses.ROW)
        chances, values = guesser.chances(products), self.values
        chosen, confidence = guesser.best(chances)
        if self.several:
            values = np.append(values, guesses.NONE)
            chosen = np.column_stack([chosen, ~chosen.any(axis=1)])
            chances = np.column_stack([chances, (1 - chances).prod(axis=1) * chosen[:, -1]])
        chances, confidence = np.minimum(chances, ceiling[:, None]), np.minimum(confidence, ceiling)
        kept = chosen | (chances >= UNLIKELY)
        for row in np.flatnonzero(torn):  # Both sides are shown, however the photo leans.
            kept[row] |= np.isin(values, list(self.evidence.said[self.pk][products[row]].named))
        kept &= (values != OTHER) & ~chosen[:, values == OTHER].any(axis=1, keepdims=True)
        at, column = np.nonzero(kept & (confidence >= floor)[:, None])
        order = np.lexsort((-chances[at, column], ~chosen[at, column], at))
        at, column = at[order], column[order]
        parts = [products[at], values[column], chances[at, column], chosen[at, column]]
        return np.rec.fromarrays([*parts, confidence[at]], dtype=guesses.ROW)
