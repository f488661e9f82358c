"""All that the classifier sees of the products, and the answers that it may learn from."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from catalog import phrases
from catalog.browsing.listing import padded
from catalog.colour_names import colour_of
from catalog.models import Answer, GuessedCategory, Product, Source, Tag
from catalog.taxonomy.index import Taxonomy
from catalog.vision import encoded, named_colours
from stylespace.core.fields import Ids
from tagging.queue.needs import CATEGORY
from tagging.statistics.guessing import Cue, View, likeness
from tagging.suggestions import naming, reading
from tagging.suggestions.guesses import ENOUGH, OTHER
from tagging.suggestions.reading import Words

WORDS = 600
SHARPNESS = 100  # About what the naming model multiplies its cosines by.
FRAME_WEIGHT = 2.5  # A ring and a bangle look alike, but for their size in the photo.


class Evidence:
    """Arrays have a row for each product id."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        rows = Product.objects.order_by("pk").values_list("pk", "category_chosen", *Words._fields)
        self._products = [(pk, chosen, Words(*own)) for pk, chosen, *own in rows]
        self.ids = np.array([row[0] for row in self._products], np.int64)
        self.size = int(self.ids.max(initial=0)) + 1
        self.category = np.zeros(self.size, np.int64)
        self.category[self.ids] = [own.category_id or 0 for *_, own in self._products]

    def answers(self, attribute: int) -> tuple[dict[int, tuple[Ids, int]], set[int]]:
        """The values and source that stand for each product, and the products with any answer.

        Guesses that nobody has seen, disputes and partial answers are not there to learn from.
        """
        if attribute == CATEGORY:
            return self._categories()
        taxonomy, values = self.taxonomy, defaultdict(list)
        sources: dict[int, int] = {}
        own = [value.pk for value in taxonomy.values_by_attribute[attribute]]
        tags = Tag.objects.filter(value__in=own).order_by("value")
        for product, value, source in tags.values_list("product", "value", "source"):
            values[product].append(value)
            sources[product] = max(source, sources.get(product, 0))
        given = Answer.objects.filter(attribute__in=taxonomy.merged_with(attribute))
        columns = ("product", "source", "values", "disputed", "partial")
        answered, unfit, by_keyword = set(values), set(), set(values)
        for product, (source, ids, disputed, partial) in {
            row[0]: row[1:] for row in given.order_by("source").values_list(*columns)
        }.items():
            by_keyword.discard(product)
            answered |= {product} if not taxonomy.is_void(ids) else set()
            if ids and product not in values and set(own).isdisjoint(taxonomy.live(ids)):
                values[product] = [OTHER]  # Retired, or moved to another attribute.
            if disputed or partial or (ids and product not in values):
                unfit.add(product)
            sources[product] = max(source, sources.get(product, 0))
        scope = list(taxonomy.scope(taxonomy.all_attributes[attribute]))
        if 2 * len(answered) < (np.isin(self.category, scope).sum() if scope else len(self.ids)):
            # With only “garnet” mapped so far, they would teach that every stone is a garnet.
            unfit |= by_keyword
        return {
            product: (tuple(values.get(product, ())), source)
            for product, source in sorted(sources.items())
            if source > Source.EXTRACTION and product not in unfit and product < self.size
        }, answered

    def _categories(self) -> tuple[dict[int, tuple[Ids, int]], set[int]]:
        guessed = {
            (product, self.taxonomy.category(category).pk)
            for product, category in GuessedCategory.objects.values_list("product", "category")
        }
        return {
            pk: ((category,), Source.REVIEWER if chosen else Source.IMPORT)
            for pk, chosen, own in self._products
            if (category := own.category_id) and (chosen or (pk, category) not in guessed)
        }, set(np.flatnonzero(self.category).tolist())

    @cached_property
    def said(self) -> dict[int, dict[int, reading.Said]]:
        """By attribute, then product."""
        known = phrases.current()
        said: dict[int, dict[int, reading.Said]] = defaultdict(dict)
        for pk, _, words in self._products:
            for attribute, own in reading.read(known, words).items():
                said[attribute][pk] = own
        descriptions = {pk: words.description for pk, _, words in self._products}
        for by_product in said.values():
            reading.set_aside_pasted(by_product, descriptions)
        return said

    @cached_property
    def _photos(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which products have a photo, its shape as the model sees it, and its colours."""
        photos = encoded.current()
        shapes = [normalize(photos.vectors - photos.centre), FRAME_WEIGHT * photos.frames[:, :4]]
        return (
            padded(photos.has, self.size),
            padded(np.hstack(shapes), self.size),
            padded(photos.colours, self.size),
        )

    @cached_property
    def _for_naming(self) -> tuple[np.ndarray, np.ndarray]:
        """Which products the naming model has seen, and its vectors."""
        vectors = padded(encoded.by_product(naming.MODEL.setup()), self.size)
        return np.asarray(vectors.any(axis=1)), vectors

    @cached_property
    def _views(self) -> list[View]:
        has, shapes, colours = self._photos
        kinds = np.unique(self.category, return_inverse=True)[1]
        filed = sparse.csr_array((np.ones(self.size, np.float32), (np.arange(self.size), kinds)))
        by_photo = [likeness(shapes, has), likeness(colours, has)]
        seen, vectors = self._for_naming
        if seen.any():
            centred = normalize(vectors - vectors.sum(axis=0) / seen.sum(), copy=False)
            by_photo.append(likeness(np.hstack([centred, shapes[:, -4:]]), seen))
        common = np.argsort(-filed.sum(axis=0))[:WORDS]
        return [*by_photo, self._words(), View(filed[:, common], self.category > 0)]

    def _words(self) -> View:
        texts = [""] * self.size
        for pk, _, own in self._products:
            texts[pk] = f"{own.title} {own.title} " + f"{own.description} {own.composition}"[:600]
        counter = TfidfVectorizer(  # Single letters too: “R WAVE” is a ring, and “B WAVE” a bangle.
            token_pattern=r"\w+", max_features=WORDS, sublinear_tf=True, dtype=np.float32
        )
        try:
            features = sparse.csr_array(counter.fit_transform(texts))
        except ValueError:  # Not one word in the whole shop.
            features = sparse.csr_array((self.size, 1), dtype=np.float32)
        return View(features, np.diff(features.indptr) > 0)

    def readable(self, attribute: int, examples: np.ndarray) -> np.ndarray:
        """The products that are to be judged by their words too.

        If nearly all the examples' words give the answer away, they cannot show how much a photo is
        worth beside words that do not. Such a product is then judged as if it had none.
        """
        told = np.zeros(self.size, bool)
        told[list(self.said[attribute])] = True
        untold = (~told[examples]).sum()
        return told | ~self._photos[0] | (untold >= min(ENOUGH, len(examples) / 5))

    def views_for(self, attribute: int, readable: np.ndarray) -> list[View]:
        *by_photo, words, category = self._views
        return [
            *by_photo,
            View(words.features, words.has & readable),
            *[category] * (attribute != CATEGORY),
        ]

    def text_cues(
        self, attribute: int, values: Sequence[int], trust: float, readable: np.ndarray
    ) -> list[Cue]:
        """Scaled so that, before any example, a value that is named gets about three in four."""
        column, strength = {pk: at for at, pk in enumerate(values)}, np.log(len(values) + 1) + 1

        def cue(weight: float, *parts: str) -> Cue:
            marks = np.zeros((self.size, len(values)), bool)
            for product, said in self.said[attribute].items():
                for pk in {pk for part in parts for pk in getattr(said, part)} & column.keys():
                    marks[product, column[pk]] = True
            return Cue(lambda rows: marks[rows] * strength, weight * trust, 0.5, readable)

        return [cue(0.9, "named"), cue(0.2, "title"), cue(0.1, "description"), cue(-1, "denied")]

    def name_cues(self, attribute: int, values: Sequence[int], weight: float) -> list[Cue]:
        """How well each value's name fits the photo, beside the other values' names."""
        seen, vectors = self._for_naming
        known = naming.names(self.taxonomy, attribute) if seen.any() else {}
        if len(own := [known[pk] for pk in values if pk in known]) < 2:
            return []
        middle = np.mean(own, axis=0, dtype=np.float32)
        fits = (
            vectors @ (SHARPNESS * (np.array([known.get(pk, middle) for pk in values]) - middle)).T
        )
        usual, worded = fits[seen].mean(axis=0), np.zeros((self.size, 1), bool)
        worded[[pk for pk, said in self.said[attribute].items() if said.named]] = True
        return [
            Cue(lambda rows: fits[rows], weight, 0.4, seen),
            Cue(lambda rows: fits[rows] - usual, 0, 0.3, seen),  # Some names fit every photo.
            Cue(
                lambda rows: fits[rows] * worded[rows], -0.8 * weight, 0.2, seen
            ),  # Words know best.
        ]

    def colour_cues(
        self, names: Sequence[str], rare: np.ndarray, weight: float, rival: Cue | None
    ) -> list[Cue]:
        """How well each value, as a colour, explains the piece's own."""
        has, _, colours = self._photos
        if not has.any():
            return []
        fits = named_colours.fits(colours, has, list(map(colour_of, names)))
        return [
            Cue(lambda rows: fits[rows], weight, 1.5, has, rival),
            Cue(lambda rows: fits[rows] * rare, 0, 1.5, has),  # Names matter where examples lack.
        ]
