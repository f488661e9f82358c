"""Complements, outfits, ready-made looks, comparisons and their report, over the API."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.files import skus
from catalog.models import Product
from catalog.products import in_order, skus_of
from catalog.taxonomy import index
from recommender.api.shapes import SENDERS
from recommender.candidates.desk import Desk
from recommender.engine.complements.matching import COUNT
from recommender.looks import comparing, matches, outfits, ready, report
from recommender.looks.models import Comparison, Outfit
from recommender.models import Member
from stylespace.core.api.routing import STYLISTS, Call, endpoint
from stylespace.core.api.shapes import name, names, shape
from stylespace.core.errors import Refused

MOST = 50
Piece = shape(
    "Complement",
    rank=s.IntegerField(),
    sku=s.CharField(),
    title=s.CharField(),
    price=s.DecimalField(14, 2, allow_null=True),
    score=s.FloatField(),
)
Complements = shape(
    "Complements",
    learned=s.BooleanField(help_text="False while pieces are matched by style and colour."),
    note=s.CharField(),
    categories=shape("ComplementGroup", category=s.CharField(), pieces=Piece(many=True))(many=True),
)
Which = shape(
    "ComplementFilter",
    category=name(required=False),
    top=s.IntegerField(min_value=1, max_value=MOST, default=COUNT),
    member=name(required=False, help_text="Keeps to her sizes, budget and exclusions."),
    beside=names(default=list, max_length=outfits.PIECES, help_text="More SKUs to go with."),
)
LookRow = shape("Look", key=s.CharField(), name=s.CharField(), skus=names())
Made = shape("OutfitPieces", name=name(), skus=names(max_length=outfits.PIECES))
Edit = shape("OutfitEdit", Made, removed=s.BooleanField())
OutfitRow = shape("Outfit", Edit, id=s.IntegerField(), stylist=s.CharField(allow_null=True))
WhichOutfits = shape("OutfitFilter", q=name(default=""), removed=s.BooleanField(default=False))
Triplet = shape("Triplet", anchor=name(), proposed=name(), other=name())
Answer = shape("TripletAnswer", Triplet, answer=s.ChoiceField(Comparison.Answer.choices))
Report = shape(
    "ComplementReport",
    learned=s.BooleanField(),
    verdict=s.CharField(),
    **{count: s.IntegerField() for count in ("pairs", "compared", "agreed")},
    **{table: s.ListField(child=s.DictField()) for table in ("methods", "distances", "sources")},
)


def _ids(codes: list[str]) -> list[int]:
    return [skus.find_one(code) for code in codes]


def _as_rows(sets: list[Any]) -> list[Any]:
    codes = skus_of(pk for own in sets for pk in own.products)
    fields = ("id", "key", "name", "stylist", "removed")
    return [
        {field: getattr(own, field, None) for field in fields}
        | {"skus": [codes[pk] for pk in own.products]}
        for own in sets
    ]


@endpoint(SENDERS, takes=Which, gives=Complements)
def complements(call: Call, sku: str) -> Any:
    """The pieces in stock that go with it, by category, the most usual category first."""
    products = [get_object_or_404(Product, sku=sku).pk, *_ids(call.typed["beside"])]
    matcher, taxonomy = matches.current(), index.current()
    if "member" in call.typed:
        member = get_object_or_404(Member, code=call.typed["member"])
        allowed = matches.shelf_for(matcher, Desk(member).shelf)
    else:
        allowed = matches.shelf_for(matcher)
    going = matcher.categories(products, allowed)
    if "category" in call.typed:
        if not (category := taxonomy.find_category(call.typed["category"])):
            raise Refused(f"There is no category “{call.typed['category']}”.")
        going = [own for own in going if own == category.pk]
    groups = [
        {
            "category": group.category,
            "pieces": [
                vars(product) | {"rank": rank, "score": score}
                for rank, (product, score) in enumerate(group.pieces, 1)
            ],
        }
        for group in matches.goes_with(
            matcher, products, going, allowed, call.typed["top"], taxonomy
        )
    ]
    note = matches.caveat(matcher, products)
    return {"learned": matcher.learned, "note": note, "categories": groups}


@endpoint(SENDERS, lists=LookRow, load=_as_rows)
def ready_made_looks(call: Call) -> Any:
    return ready.ready_made()


@endpoint(STYLISTS, takes=WhichOutfits, lists=OutfitRow, load=_as_rows)
def outfit_list(call: Call) -> Any:
    """The newest first."""
    return outfits.named(call.typed["q"], call.typed["removed"])


@endpoint(STYLISTS, takes=Made, gives=OutfitRow, status=201)
def add_outfit(call: Call) -> Any:
    outfit = outfits.save(Outfit(), call.typed["name"], _ids(call.typed["skus"]), call.user)
    return _as_rows([outfit])[0]


@endpoint(STYLISTS, takes=Edit, gives=OutfitRow)
def edit_outfit(call: Call, pk: int) -> Any:
    """`removed` takes it out of use, or puts it back."""
    outfit, typed = get_object_or_404(Outfit, pk=pk), call.typed
    if typed.keys() - {"removed"}:
        products = _ids(typed["skus"]) if "skus" in typed else outfit.products
        outfits.save(outfit, typed.get("name", outfit.name), products, call.user)
    if "removed" in typed:
        outfits.set_removed(outfit, typed["removed"])
    return _as_rows([outfit])[0]


@endpoint(STYLISTS, gives=shape("NextTriplet", question=Triplet(allow_null=True)))
def next_comparison(call: Call) -> Any:
    """Which of `proposed` and `other` goes better with `anchor`? Show them in either order."""
    asked = comparing.next_question(call.user)
    return {"question": asked and {role: piece.sku for role, piece in asked._asdict().items()}}


@endpoint(STYLISTS, takes=Answer)
def answer_comparison(call: Call) -> None:
    pieces = in_order(_ids([call.typed[role] for role in comparing.Question._fields]))
    comparing.answer(comparing.Question(*pieces), call.typed["answer"], call.user)


@endpoint(STYLISTS)
def take_back_comparison(call: Call) -> None:
    """Takes back your last answer."""
    comparing.take_back(call.user)


@endpoint(STYLISTS, gives=Report)
def complement_report(call: Call) -> Any:
    return report.current()
