"""Suggests a whole box for a member."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import inf

import numpy as np
from django.db import transaction

from catalog import phrases
from catalog.models import Product, Variant
from catalog.products import in_order
from catalog.taxonomy import index
from recommender.boxes import boxes, warnings
from recommender.candidates import showings
from recommender.candidates.lists import COUNT, Candidate, candidates_for
from recommender.engine import boxing
from recommender.engine.boxing import Option, Order
from recommender.engine.history import Kind
from recommender.looks import matches
from recommender.members import events
from recommender.members.fit import Check, Fit
from recommender.models import Box, BoxItem, Member
from recommender.space import snapshot
from stylespace.core import shop
from stylespace.core.errors import Refused
from stylespace.core.models import User
from stylespace.core.plurals import count_of

WISHED = 1.9  # Above any candidate's worth of 1, even with a category repeated.
REPEAT = 0.7
FURTHER = 0.5  # What a piece from beyond her list is worth, at most.
WISHES = 30
PLENTY = 10  # Units.
UNUSUAL = 2  # Times beyond the prices of the shop's middle three fifths.


@dataclass
class Shortlist:
    """What may be boxed for her automatically."""

    member: Member
    candidates: list[Candidate]
    order: Order
    units: dict[int, int]  # Of the variants whose stock is counted.
    checks: dict[int, Check]

    @property
    def obstacles(self) -> str:
        """Why none of it could be boxed."""
        checks = [check for check in self.checks.values() if not check.ruled_out]
        commonest = Counter(why for check in checks for why in check.unchecked).most_common(3)
        said = [f"{why}: {count_of(n, 'candidate')}." for why, n in commonest]
        if self.order.options:
            said.insert(0, "What suits her is over her budget, or has just sold out.")
        return " ".join(said) or "No other piece in stock is known to suit her."


def _with_range(
    member: Member, candidates: list[Candidate], category: np.ndarray, size: int
) -> list[Candidate]:
    """One loved watch can fill her list with watches, and her box should not be three of them."""
    hers = np.unique(category.take([c.product for c in candidates], mode="clip"))
    if len(candidates) < COUNT or len(hers) >= size or not (rest := ~np.isin(category, hers)).any():
        return candidates
    [others] = candidates_for([member], COUNT // 2, among=rest)
    return candidates + [c._replace(score=c.score * FURTHER) for c in others]


def _has_shown_interest(member: Member) -> bool:
    pinned = member.board.filter(pieces__seed__isnull=False)
    return member.events.filter(kind=Kind.VIEWED).exists() or pinned.exists()


def _categories(products: Sequence[Product]) -> dict[int, int]:
    """A piece that has none counts as the last one that its title names, or as 0."""
    found = {product.pk: product.category_id or 0 for product in products}
    if unknown := [product for product in products if not product.category_id]:
        find = phrases.current().find
        found |= {
            product.pk: meaning.value
            for product in unknown
            for mention in find(product.title)
            for meaning in mention.meanings
            if not meaning.attribute
        }
    return found


def _unusually_priced(checks: dict[int, Check], edges: list[Decimal]) -> set[int]:
    return {
        pk
        for pk, check in checks.items()
        if edges
        and check.price is not None
        and not edges[0] / UNUSUAL <= check.price <= edges[-1] * UNUSUAL
    }


def _by_lot(
    fit: Fit, checks: dict[int, Check], worth: dict[int, float], edges: list[Decimal]
) -> dict[int, float]:
    """Newcomers all have one list, so each has its worths dealt out in an order of her own.

    A piece's chance to lead grows with its worth and its stock. What she asked for stays ahead.
    With no budget to go by, a piece at an unusual price comes last.
    """
    met = fit.asked.met(max(checks, default=0) + 1) if fit.asked else None
    tiers: dict[int, list[int]] = {}
    for pk in checks:
        tiers.setdefault(0 if met is None else met[pk], []).append(pk)
    draws = random.Random(fit.member.code)
    unusual = _unusually_priced(checks, edges) if fit.member.budget is None else set()

    def lot(pk: int) -> tuple[bool, float]:
        stock = min(checks[pk].units or PLENTY, PLENTY)
        return pk not in unusual, worth[pk] * stock / draws.expovariate(1)

    dealt = {
        drawn: worth[pk]
        for tier in tiers.values()
        for pk, drawn in zip(tier, sorted(tier, key=lot, reverse=True), strict=True)
    }
    # Unless she asked for it, even a second piece of one category is the better choice.
    return dealt | dict.fromkeys(unusual.intersection(tiers.get(0, ())), -boxing.SAME_CATEGORY)


def shortlist(
    member: Member, candidates: list[Candidate], box: Box | None, places: int
) -> Shortlist:
    history, space = events.history(member), snapshot.current()
    items = list(box.items.select_related("product")) if box else []
    wishes = [pk for pk in history.wished if pk not in history.had][:WISHES]
    fit = Fit(member, index.current())
    # Unchecked pieces must not crowd out the rest.
    if member.excluded_values or fit.asked or not member.sizes:
        listed = [candidate.product for candidate in candidates]
        if fit.likely_checked(listed).take(listed, mode="clip").sum() < len(listed) / 2:
            candidates = candidates_for([member], among=fit.likely_checked())[0] or candidates
    candidates = _with_range(member, candidates, space.listing.category, places + len(items))
    wished = {pk: WISHED - at / 1000 for at, pk in enumerate(wishes)}
    worth = {c.product: c.score for c in candidates} | wished
    passed = {item.product_id for item in items}.union(box.passed if box else ())
    products = in_order(sorted(worth.keys() - passed, key=lambda pk: (-worth[pk], pk)))
    checks = fit.check(products)
    if not history.seeds and not _has_shown_interest(member):
        worth |= _by_lot(fit, checks, worth, space.listing.price_edges)
        products.sort(key=lambda product: -worth[product.pk])
    repeats = warnings.twins(space, list(checks), warnings.recent_pieces(items, history))
    usable = [p.pk for p in products if not (checks[p.pk].ruled_out or checks[p.pk].unchecked)]
    repeats |= warnings.twins(space, usable, usable, earlier=True)
    options, units = [], {}
    category = _categories([*products, *(item.product for item in items)])
    for product in products:
        check = checks[product.pk]
        if product.pk in usable:
            variant, value = check.variants[0], worth[product.pk] - REPEAT * (product.pk in repeats)
            options.append(Option(variant.pk, value, float(check.price or 0), category[product.pk]))
            if variant.free is not None:
                units[variant.pk] = variant.free
    spent = sum(item.price or 0 for item in items)
    budget = inf if member.budget is None else float(member.budget - spent)
    held = frozenset(category[item.product_id] for item in items)
    vectors = matches.current().vectors
    order = boxing.harmonised(
        Order(places, budget, options, held),
        vectors[usable],
        vectors[[item.product_id for item in items]],
    )
    return Shortlist(member, candidates, order, units, checks)


def pack(box: Box, found: Shortlist, chosen: Sequence[Option]) -> int:
    showings.record(found.member, found.candidates, "suggestion")
    variants = Variant.objects.select_related("product").in_bulk(
        [option.variant for option in chosen]
    )
    active = (v for v in variants.values() if v.product.status == Product.Status.ACTIVE)
    return sum(bool(boxes.put(box, variant.product, variant, suggested=True)) for variant in active)


@transaction.atomic
def suggest(member: Member, stylist: User, places: int | None = None) -> Box:
    """Fills the empty places of her draft."""
    box = boxes.draft_for(member, stylist)
    places = places or shop.current().box_size - box.items.count()
    if places <= 0:
        raise Refused("Her box is full. Swap or remove a piece.")
    [candidates] = candidates_for([member])
    found = shortlist(member, candidates, box, places)
    if not pack(box, found, boxing.fill([found.order], found.units)[0]):
        raise Refused(f"Nothing more can be boxed automatically. {found.obstacles} Pick by hand.")
    return box


@transaction.atomic
def swap(item: BoxItem, stylist: User) -> Box:
    """The next best piece takes its place, in the box's order too."""
    place = item.position
    box = suggest(boxes.remove(item, stylist).member, stylist, places=1)
    box.items.filter(pk=box.items.latest("pk").pk).update(position=place)
    return box
