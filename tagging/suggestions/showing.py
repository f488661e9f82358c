"""A product's suggestions with their evidence, for the floor, its page and the export."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any, TypedDict

from catalog import phrases, tags
from catalog.models import Answer, Product, Tag
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from catalog.vision import encoding
from stylespace.core.bulk import chunks, grouped
from stylespace.core.fields import Ids
from stylespace.core.tables.kinds import ExportKind, Wanted
from tagging.queue.needs import CATEGORY
from tagging.suggestions import guesses, naming, reading

PREFILL = 0.5


class Suggestion(TypedDict):
    attribute: int
    values: Ids
    confidence: float
    chance: float
    prefill: bool
    conflict: bool
    chances: dict[int, float]
    evidence: str


def name_of(taxonomy: Taxonomy, attribute: int) -> str:
    return "Category" if attribute == CATEGORY else taxonomy.attribute(attribute).name


def spelled(taxonomy: Taxonomy, attribute: int, values: Iterable[int]) -> str:
    if attribute == CATEGORY:
        return "".join(taxonomy.category(pk).name for pk in values) or "None of these"
    return taxonomy.spelled(values)


def is_current(taxonomy: Taxonomy, attribute: int, values: Ids) -> bool:
    """Whether no merge, split or retirement has touched them since they were guessed."""
    if attribute == CATEGORY:
        return bool(values) and taxonomy.category(values[0]).pk == values[0]
    return taxonomy.live(values) == values and not taxonomy.awaits_retag(values)


class Suggester:
    def __init__(self) -> None:
        self.taxonomy, self.guessed = index.current(), guesses.current()

    def among(self, product: Product, attributes: Iterable[int]) -> list[Suggestion]:
        found = {pk: guess for pk in attributes if (guess := self.guessed.of(product.pk, pk))}
        if not found:
            return []
        said = reading.read(self._phrases, reading.Words.of(product))
        return [
            self._explained(pk, guess, said[pk])
            for pk, guess in found.items()
            if is_current(self.taxonomy, pk, guess.values)
        ]

    @cached_property
    def _phrases(self) -> phrases.Phrases:
        return phrases.current()

    def _explained(self, pk: int, guess: guesses.Guess, said: reading.Said) -> Suggestion:
        chance = min((guess.chances[value] for value in guess.values), default=guess.confidence)
        prefill = chance >= PREFILL and not said.conflict
        if prefill:
            why = _support(said, guess.values) or "from pieces like it"
        else:
            perhaps = f"Perhaps {spelled(self.taxonomy, pk, guess.values)}" * bool(guess.values)
            why = _conflict(said) or ", ".join(_quotes(said, said.named)) or perhaps
        return Suggestion(
            attribute=pk,
            values=guess.values,
            confidence=guess.confidence,
            chance=chance,
            prefill=prefill,
            conflict=said.conflict,
            chances=guess.chances,
            evidence=why,
        )

    def unanswered(
        self, products: list[Product], only: int | None = None
    ) -> Iterator[tuple[Product, Suggestion]]:
        """Those that apply, taking as given the other suggestions that are asked for."""
        taxonomy, ids = self.taxonomy, [product.pk for product in products]
        answers = Answer.objects.filter(product__in=ids)
        answers_of = grouped(answers, "product", "attribute", "source", "values")
        tags_of = grouped(Tag.objects.filter(product__in=ids), "product", "value")
        for product in products:
            given, category = {pk for (pk,) in tags_of[product.pk]}, product.category_id
            winners = tags.winning(taxonomy, answers_of[product.pk])
            answered = {pk for pk, (_, values) in winners.items() if not taxonomy.is_void(values)}
            answered |= {taxonomy.all_values[pk].attribute_id for pk in given}
            asked = [a.pk for a in taxonomy.asking_order if a.pk not in answered]
            asked = [CATEGORY] * (category is None) + asked
            for suggestion in self.among(product, (pk for pk in asked if only in (None, pk))):
                pk, values = suggestion["attribute"], suggestion["values"]
                if pk == CATEGORY:
                    category = values[0]
                elif taxonomy.applies(taxonomy.all_attributes[pk], category, given):
                    given.update(values)
                else:
                    continue
                yield product, suggestion


def _quoted(phrases: Iterable[str]) -> str:
    return " and ".join(f"“{words}”" for words in phrases)


def _quotes(said: reading.Said, values: Collection[int]) -> list[str]:
    return [
        f"{words} in the {place}"
        for place, found in ((said.first, said.title), ("description", said.description))
        if (words := _quoted(found[value] for value in found if value in values))
    ]


def _support(said: reading.Said, values: Ids) -> str:
    if not values:
        return said.lacking and f"It says “{said.lacking}”"
    return ", ".join(_quotes(said, values)[: 1 if len(values) == 1 else None])


def _conflict(said: reading.Said) -> str:
    if not said.conflict:
        return ""
    denial = f"“{said.lacking}”" if said.lacking else f"no {_quoted(said.denied.values())}"
    one, other = _quoted(said.title.values()), _quoted(said.description.values()) or denial
    return f"The title says {one}, but the description {other}"


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    """A conflict between title and description gives a row for each side."""
    suggester = Suggester()
    taxonomy = suggester.taxonomy
    for chunk in chunks(wanted.among(Product.objects.values_list("sku", "pk"))):
        products = Product.objects.defer("search").in_bulk([pk for _, pk in chunk])
        for product, found in suggester.unanswered([products[pk] for _, pk in chunk]):
            pk, chances = found["attribute"], found["chances"]
            for value in list(chances)[: max(len(found["values"]), 1 + found["conflict"])]:
                name = spelled(taxonomy, pk, [value]) if value else index.NONE
                yield product.sku, name_of(taxonomy, pk), name, chances[value], found["evidence"]


EXPORT = ExportKind(
    "suggestions",
    "the machine's guess at each unanswered attribute",
    ("sku", "attribute", "value", "confidence", "evidence"),
    _rows,
    listed="sku",
    needs=["tags", "consensus", encoding.JOB.name, guesses.JOB.name, naming.JOB.name],
)
