"""Match rules: which similar products count in full, which for less, and which not at all."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django.db import transaction

from catalog import stock
from catalog.browsing import listing
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from recommender.engine.similar import DROPPED
from recommender.models import MatchRule
from recommender.space.snapshot import Snapshot
from stylespace.core.errors import Refused
from stylespace.core.turns import take_turn

OPTIONS = ("size", "colour")  # A rule's other keys are "category", "brand" and attributes' ids.


@transaction.atomic
def save(rule: MatchRule) -> None:
    take_turn()
    if MatchRule.objects.filter(category=rule.category).exclude(pk=rule.pk).exists():
        raise Refused(f"There is already a rule for {rule.category or 'all other categories'}.")
    rule.save()


def in_force(rules: Sequence[MatchRule], taxonomy: Taxonomy) -> dict[int, MatchRule]:
    """By category, or 0. A merged category's rule serves the whole, unless that has its own."""
    ranked = sorted(rules, key=lambda rule: not (rule.category and rule.category.merged_into_id))
    return {taxonomy.category(r.category_id).pk if r.category_id else 0: r for r in ranked}


class Rules:
    def __init__(self, space: Snapshot, rules: Sequence[MatchRule]) -> None:
        self.space, self.taxonomy, self.pool = space, index.current(), space.similarity.pool
        self.by_category = in_force(rules, self.taxonomy)
        self.apart: set[tuple[int, int]] = set()
        for rule in rules:
            category = self.taxonomy.category(rule.category_id).pk if rule.category_id else 0
            others = {self.taxonomy.category(pk).pk for pk in rule.never} - {category}
            self.apart |= {
                pair for other in others for pair in ((category, other), (other, category))
            }

    def adjust(self, anchor: int, similarities: np.ndarray) -> np.ndarray:
        shop, pool = self.space.catalogue, self.pool
        category = int(shop.category[anchor])
        scores, kept = (
            similarities,
            ~np.isin(shop.category[pool], [b for a, b in self.apart if a == category]),
        )
        if rule := self.by_category.get(category) or self.by_category.get(0):
            kept &= self._matching(anchor, rule.must)
            in_full = self._matching(anchor, [*rule.must, *rule.prefer])
            scores = similarities.clip(0) * np.where(in_full, rule.alpha, rule.beta)
            kept &= scores > 0
            ratio = shop.price[pool] / shop.price[anchor]
            scores *= (
                1
                + rule.price_boost * np.nan_to_num(np.minimum(ratio, 1 / ratio))
                + rule.views_boost * self._fame
                + rule.new_boost * self.space.ranker.new[pool]
            )
        return np.where(kept, scores, DROPPED)

    @cached_property
    def _fame(self) -> np.ndarray:
        views = np.log1p(self.space.views[self.pool])
        return views / (views.max(initial=0) or 1)

    def _matching(self, anchor: int, keys: Sequence[str]) -> np.ndarray:
        """Which of the pool share all of these with the anchor. What it lacks, all share."""
        shop = self.space.catalogue
        same = self._same_variant(anchor, [key for key in keys if key in OPTIONS])
        for key in keys:
            if key in ("category", "brand") and (codes := getattr(shop, key))[anchor]:
                same &= codes == codes[anchor]
            elif key.isdecimal():
                products, values = listing.all_tags()
                offered = self.taxonomy.values_by_attribute.get(
                    self.taxonomy.attribute(int(key)).pk, []
                )
                own = np.intersect1d(values[products == anchor], [value.pk for value in offered])
                if len(own):
                    same &= self.space.listing.among(products[np.isin(values, own)])
        return same[self.pool]

    def _same_variant(self, anchor: int, options: list[str]) -> np.ndarray:
        """Size and colour must meet in one variant that is in stock."""
        if not options:
            return self.space.listing.exists.copy()
        variants = self._options
        fits, hers = self._available.copy(), variants.product == anchor
        for codes in (getattr(variants, name) for name in options):
            if (own := codes[hers]).any():
                fits &= np.isin(codes, own[own > 0])
        return self.space.listing.among(variants.product[fits])

    @cached_property
    def _options(self) -> stock.Options:
        return stock.options()

    @cached_property
    def _available(self) -> np.ndarray:
        return self._options.available()


def as_now(rule: MatchRule) -> dict[str, Any]:
    """Its fields, with merged attributes and categories followed."""
    taxonomy = index.current()

    def followed(keys: list[str]) -> list[str]:
        return [str(taxonomy.attribute(int(key)).pk) if key.isdecimal() else key for key in keys]

    return vars(rule) | {
        "must": followed(rule.must),
        "prefer": followed(rule.prefer),
        "category": rule.category_id and taxonomy.category(rule.category_id).pk,
        "never": [taxonomy.category(pk).pk for pk in rule.never],
    }
