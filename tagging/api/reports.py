"""The agreement and completeness reports, as their job last left them."""

from typing import Any

from rest_framework import serializers as s

from catalog.taxonomy import index
from stylespace.core.api.routing import ADMINS, Call, endpoint
from stylespace.core.api.shapes import name, row_id, shape
from tagging.reports import stored
from tagging.reports.agreement import verdict


def _figures(*names: str) -> dict[str, s.FloatField]:
    return {figure: s.FloatField(allow_null=True) for figure in names}


def _counts(*names: str) -> dict[str, s.IntegerField]:
    return {figure: s.IntegerField() for figure in names}


Which = shape("ReportFilter", attribute=row_id(required=False))
Agreement = shape(
    "Agreement",
    attribute=row_id(),
    name=name(),
    verdict=s.CharField(),
    **_counts("products", "votes"),
    **_figures("agreement", "alpha", "alpha_low", "alpha_high", "fleiss_kappa"),
    values=shape("ValueAgreement", **_counts("value", "votes"), **_figures("agreement"))(many=True),
    confusions=s.ListField(child=s.DictField(), help_text="Pairs of values. 0 is “none of these”."),
    versions=s.DictField(help_text="The same figures under each version of its definitions."),
)
Record = shape(
    "TaggerRecord",
    tagger=name(),
    **_counts("votes", "comparisons", "gold_right", "gold_asked"),
    **_figures("agreement", "seconds"),
)
Pair = shape(
    "TaggerPair",
    tagger=name(),
    other=name(),
    **_counts("shared"),
    **_figures("agreement", "cohen_kappa"),
)
Completeness = shape("Completeness", **_counts("attribute", "category", "answered", "applies_to"))


def _by_attribute(call: Call, figures: dict[str, Any]) -> list[tuple[Any, Any]]:
    wanted = (a for a in index.current().attributes if a.pk == call.typed.get("attribute", a.pk))
    return [(a, figures[str(a.pk)]) for a in wanted if str(a.pk) in figures]


def _keyed(keys: str, row: list[Any]) -> dict[str, Any]:
    return dict(zip(keys.split(), row, strict=True))


@endpoint(ADMINS, takes=Which, lists=Agreement)
def agreement(call: Call) -> Any:
    measured = stored.read("agreement").figures.get("attributes", {})
    return [
        figures
        | {"attribute": attribute.pk, "name": attribute.name, "verdict": verdict(figures)[0]}
        | {"values": [_keyed("value votes agreement", row) for row in figures["values"]]}
        for attribute, figures in _by_attribute(call, measured)
    ]


@endpoint(ADMINS, lists=Record)
def taggers(call: Call) -> Any:
    """The busiest first. `seconds` is her median for a product."""
    return stored.records()


@endpoint(ADMINS, lists=Pair)
def pairs(call: Call) -> Any:
    return stored.pairs()


@endpoint(ADMINS, takes=Which, lists=Completeness)
def completeness(call: Call) -> Any:
    """Active products by attribute and category. Category 0 is none."""
    return [
        _keyed("attribute category answered applies_to", [attribute.pk, int(category), *cell])
        for attribute, own in _by_attribute(call, stored.read("completeness").figures)
        for category, cell in own.items()
    ]
