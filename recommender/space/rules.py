"""Match rules: which similar products count in full, which for less, and which not at all."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from django.db import transaction

from catalog.browsing import listing
from catalog.models import Variant
from catalog.signals import PRODUCTS
from catalog.taxonomy import index
from recommender.engine.similar import DROPPED
from recommender.models import MatchRule
from recommender.space.snapshot import Snapshot
from stylespace.core.errors import Refused
from stylespace.core.names import name_key
from stylespace.core.stamps import kept_until_renewed
from stylespace.core.turns import take_turn

OPTIONS = ("size", "colour")  # A rule's other keys are "category", "brand" and attributes' ids.


@kept_until_renewed(PRODUCTS)
def _variants() -> dict[str, np.ndarray]:
    """Each variant's product, whether it is available, and its options as codes; 0 is none."""
    rows = list(Variant.objects.order_by().values_list("product", "stock", *OPTIONS))
    codes = {"": 0}
    return {
        "product": np.array([row[0] for row in rows], np.int64),
        "available": np.array([row[1] is None or row[1] > 0 for row in rows], bool),
        **{
            name: np.array(
                [codes.setdefault(name_key(row[at]), len(codes)) for row in rows], np.int64
            )
            for at, name in enumerate(OPTIONS, 2)
        },
    }


@transaction.atomic
def save(rule: MatchRule) -> None:
    take_turn()
    if MatchRule.objects.filter(category=rule.category).exclude(pk=rule.pk).exists():
        raise Refused(f"There is already a rule for {rule.category or 'all other categories'}.")
    rule.save()


class Rules:
    def __init__(self, space: Snapshot, rules: Sequence[MatchRule]) -> None:
        self.space, self.taxonomy, self.pool = space, index.current(), space.similarity.pool
        self.by_category: dict[int, MatchRule] = {}
        self.apart: set[tuple[int, int]] = set()
        # A merged category's rule serves the merged whole, unless that has a rule of its own.
        for rule in sorted(
            rules, key=lambda rule: not (rule.category and rule.category.merged_into_id)
        ):
            category = self.taxonomy.category(rule.category_id).pk if rule.category_id else 0
            self.by_category[category] = rule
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
            kept &= in_full | (rule.beta > 0)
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
        variants = _variants()
        fits, hers = variants["available"].copy(), variants["product"] == anchor
        for name in options:
            if (own := variants[name][hers]).any():
                fits &= np.isin(variants[name], own[own > 0])
        return self.space.listing.among(variants["product"][fits])
