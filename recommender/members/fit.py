"""Whether a piece suits a member's sizes, budget, exclusions and request."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

import numpy as np
from django.db.models import Q

from catalog import stock, tags
from catalog.browsing import listing
from catalog.models import Answer, Attribute, Product, Tag, Variant
from catalog.phrases import Meaning
from catalog.taxonomy.index import Taxonomy
from recommender.models import BoxItem, Member
from recommender.steering import requests
from stylespace.core.bulk import grouped
from stylespace.core.names import name_key

FITS_ALL = frozenset(
    {"one size", "one-size", "onesize", "os", "o/s", "free size", "free-size", "adjustable"}
)

_SHELF = ("Not on the shelf", "Not in stock in her size")


@dataclass
class Check:
    """`variants` are those in stock that may be hers, the best stocked first."""

    variants: list[Variant]
    price: Decimal | None
    ruled_out: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)  # Such a piece is never boxed automatically.

    @property
    def units(self) -> int | None:
        free = [variant.free for variant in self.variants]
        return None if None in free else sum(filter(None, free))


def _fits(size: str, hers: set[str] | None) -> bool:
    return not hers or name_key(size) in {"", *hers, *FITS_ALL}


class Fit:
    """Exclusions and sizes follow merges, and an exclusion covers what its value is split into."""

    def __init__(self, member: Member, taxonomy: Taxonomy) -> None:
        self.member, self.taxonomy = member, taxonomy
        self.categories = {taxonomy.category(pk).pk for pk in member.excluded_categories}
        self.values = set(taxonomy.resolved(member.excluded_values))
        for value in (
            sorted(taxonomy.all_values.values(), key=lambda v: v.pk) if self.values else ()
        ):
            if value.split_from_id and taxonomy.value(value.split_from_id).pk in self.values:
                self.values.add(taxonomy.value(value.pk).pk)
        self.sizes: dict[int, set[str]] = {}
        for pk, own in member.sizes.items():
            self.sizes.setdefault(taxonomy.category(int(pk)).pk, set()).update(map(name_key, own))

    @classmethod
    def of_each(cls, members: Sequence[Member], taxonomy: Taxonomy) -> list["Fit"]:
        """For up to a chunk of members, whose requests are read all at once."""
        fits, asked = [cls(member, taxonomy) for member in members], requests.of_members(members)
        for fit in fits:
            fit.asked = asked.get(fit.member.pk)
        return fits

    @cached_property
    def asked(self) -> requests.Asked | None:
        return requests.of(self.member)

    def mask(self, shelf: np.ndarray) -> np.ndarray:
        """`shelf`, by product id, less what is ruled out for her."""
        if not (self.categories or self.values or self.sizes or self.member.budget is not None):
            return shelf
        shop = listing.current()
        allowed = ~np.isin(shop.category, list(self.categories))
        if self.values:
            allowed &= ~shop.found(Tag.objects.filter(value__in=self.values), "product")
        if self.sizes or self.member.budget is not None:
            variants = stock.options()
            hers = variants.available()
            if self.member.budget is not None:
                hers &= variants.cents <= int(self.member.budget * 100)
            categories = shop.category.take(variants.product, mode="clip")
            for category, sizes in self.sizes.items():
                codes = list(map(stock.code, ("", *sizes, *FITS_ALL)))
                hers &= np.isin(variants.size, codes) | (categories != category)
            allowed &= shop.among(variants.product[hers])
        return shelf & allowed[: len(shelf)]

    @cached_property
    def _refused(self) -> list[Meaning]:
        refusals = self.asked.standing(denied=True) if self.asked else ()
        return [no.about for no in refusals if no.about]

    @cached_property
    def _to_settle(self) -> set[int]:
        """The values that a piece must be known not to have."""
        return self.values.union(no.value for no in self._refused if no.attribute)

    @cached_property
    def _needs_category(self) -> bool:
        return bool(self.categories) or any(not no.attribute for no in self._refused)

    def likely_checked(self, only: Sequence[int] | None = None) -> np.ndarray:
        """A quick mask of the pieces that `check` probably does not leave unchecked.

        With `only`, it holds for those products alone.
        """
        some = Q() if only is None else Q(product__in=only)
        shop, variants = listing.current(), stock.options()
        plain = np.isin(variants.size, list(map(stock.code, ("", *FITS_ALL))))
        likely = shop.among(variants.product[plain]) | np.isin(shop.category, list(self.sizes))
        if self._needs_category:
            likely &= shop.category > 0
        for attribute in {self.taxonomy.all_values[pk].attribute for pk in self._to_settle}:
            answered = shop.found(
                Answer.objects.filter(some, attribute=attribute, disputed=False), "product"
            )
            answered |= shop.found(Tag.objects.filter(some, value__attribute=attribute), "product")
            scope = list(self.taxonomy.scope(attribute))
            if not attribute.parent_id:
                likely &= answered | (~np.isin(shop.category, scope) if scope else False)
        return likely

    def objections(
        self, items: Sequence[BoxItem], checks: dict[int, Check] | None = None
    ) -> dict[int, list[str]]:
        """By item id: what speaks against sending each boxed piece, as things stand now."""
        checks, found = checks or self.check([item.product for item in items]), {}
        for item in items:
            hers, variant = self.sizes.get(item.product.category_id or 0), item.variant
            said = [reason for reason in checks[item.product_id].ruled_out if reason not in _SHELF]
            if not _fits(item.size, hers):
                said.append(f"Size {item.size} is not hers")
            short = variant is None or (variant.stock is not None and variant.stock < variant.out)
            found[item.pk] = said + [_SHELF[0]] * (
                short or item.product.status != Product.Status.ACTIVE
            )
        return found

    def check(self, products: Sequence[Product]) -> dict[int, Check]:
        ids = [product.pk for product in products]
        variants = grouped(Variant.objects.filter(product__in=ids), "product")
        checks = {
            product.pk: self._by_variants(product, variants[product.pk]) for product in products
        }
        for pk, check in checks.items():
            refusals = self.asked.about(pk, denied=True) if self.asked else ()
            check.ruled_out += [f"Her request says {refusal}" for refusal in refusals]
        if self._to_settle:
            tagged = grouped(Tag.objects.filter(product__in=ids), "product", "value")
            columns = ("attribute", "source", "values", "disputed", "partial")
            answers = grouped(Answer.objects.filter(product__in=ids), "product", *columns)
            for product in products:
                own = {value for (value,) in tagged[product.pk]}
                self._by_tags(checks[product.pk], product, own, answers[product.pk])
        return checks

    def _by_variants(self, product: Product, variants: list[Variant]) -> Check:
        hers, budget = self.sizes.get(product.category_id or 0), self.member.budget
        stocked = [variant for variant in variants if variant.available]
        fitting = [v for v in stocked if _fits(v.size, hers)]
        fitting.sort(
            key=lambda v: (
                not v.size,
                budget is not None and (product.price_of(v) or 0) > budget,
                -(v.free or 10**9),
            )
        )
        check = Check(fitting, product.price_of(fitting[0]) if fitting else product.price)
        if not stocked or product.status != Product.Status.ACTIVE:
            check.variants = []
            check.ruled_out.append(_SHELF[0])
        elif not fitting:
            check.ruled_out.append(_SHELF[1])
        elif hers and not fitting[0].size:
            check.unchecked.append("It has no size")
        elif not hers and name_key(fitting[0].size) not in {"", *FITS_ALL}:
            check.unchecked.append("Her size is not known")
        if product.category_id in self.categories:
            check.ruled_out.append(f"She excludes {self.taxonomy.category(product.category_id)}")
        elif self._needs_category and product.category_id is None:
            check.unchecked.append("It has no category")
        if budget is not None and check.price is None:
            check.unchecked.append("It has no price")
        elif budget is not None and (check.price or 0) > budget:
            check.ruled_out.append("Over her budget")
        return check

    def _by_tags(self, check: Check, product: Product, tagged: set[int], answers: list) -> None:
        taxonomy = self.taxonomy
        check.ruled_out += [
            f"She excludes {taxonomy.label(pk)}" for pk in sorted(tagged & self.values)
        ]
        winners = tags.winning(taxonomy, (answer[:3] for answer in answers))
        shaky = {(taxonomy.attribute(a[0]).pk, a[1]) for a in answers if a[3] or a[4]}

        def known(attribute: Attribute) -> bool:
            if attribute.pk in winners:
                source, values = winners[attribute.pk]
                return not taxonomy.is_outdated(values) and (attribute.pk, source) not in shaky
            if any(taxonomy.all_values[pk].attribute_id == attribute.pk for pk in tagged):
                return True
            if product.category_id and not taxonomy.in_scope(attribute, product.category_id):
                return True
            triggers = taxonomy.triggers(attribute)
            unmet = triggers and tagged.isdisjoint(triggers)
            return bool(
                unmet and attribute.parent_id and known(taxonomy.attribute(attribute.parent_id))
            )

        for value in map(taxonomy.all_values.__getitem__, sorted(self._to_settle - tagged)):
            if taxonomy.is_void([value.pk]) or not known(value.attribute):
                check.unchecked.append(f"{value.attribute} is not settled")
        check.unchecked = list(dict.fromkeys(check.unchecked))
