"""The style space over the API: clusters and map, tuning, match rules and the evaluation."""

from typing import Any

import numpy as np
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.api.products import Tile
from catalog.models import Product
from catalog.products import in_order
from catalog.taxonomy import index
from recommender.candidates import evaluation
from recommender.models import MatchRule
from recommender.space import clusters, jobs, photos, rules, stages, tuning
from recommender.space.similar import similar_to
from recommender.views.tuning import RuleForm
from stylespace.core.api.routing import ADMINS, STYLISTS, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, name, names, row_id, row_ids, shape
from stylespace.core.errors import Refused
from stylespace.core.jobs.running import owed

WEIGHTS = ("alpha", "beta", "price_boost", "views_boost", "new_boost")


def _weight(**options: Any) -> s.DecimalField:
    """A decimal, since a float field would let “NaN” through."""
    return s.DecimalField(None, None, min_value=0, max_value=10, coerce_to_string=False, **options)


Cut = shape(
    "ClusterFilter",
    by=s.ChoiceField(list(jobs.MAPS), default="tags"),
    count=s.IntegerField(min_value=0, max_value=clusters.MOST, default=0, help_text="0 is usual."),
)
Cluster = shape(
    "Cluster",
    cluster=row_id(),
    name=name(),
    keywords=names(),
    size=row_id(),
    samples=Tile(many=True),
)
Point = shape("MapPoint", product=Tile(), cluster=row_id(), x=s.FloatField(), y=s.FloatField())
Dendrogram = shape(
    "Dendrogram",
    clusters=row_ids(help_text="The cluster that stands at x = 0, 1, 2… and y = 0."),
    lines=s.ListField(child=s.ListField(child=s.FloatField()), help_text="x0, y0, x1, y1."),
)
TuningEdit = shape(
    "TuningEdit",
    pinned=s.IntegerField(min_value=1, max_value=200, allow_null=True, help_text="Dimensions."),
    weights=s.DictField(child=_weight(), help_text="By attribute id; 0 is the category. Else 1."),
)
Tuning = shape("Tuning", TuningEdit, figures=s.DictField(help_text="How the data chose."))
_KEYS = "Of size, colour, category, brand and attributes' ids."
RuleEdit = form_shape(
    "MatchRuleEdit",
    RuleForm,
    sku=None,
    must=names(required=False, help_text=_KEYS),
    prefer=names(required=False, help_text=_KEYS),
    **{weight: s.FloatField(min_value=0, max_value=10, required=False) for weight in WEIGHTS},
)
Rule = shape("MatchRule", RuleEdit, id=row_id())
Trial = shape(
    "MatchRuleTrial",
    RuleEdit,
    sku=name(),
    id=row_id(required=False, help_text="The rule it edits."),
)
Similar = shape("TrialPiece", product=Tile(), score=s.FloatField(), shared=s.CharField())
Evaluation = shape("Evaluation", updating=s.BooleanField(), rows=s.ListField(child=s.DictField()))


def _cut(call: Call) -> clusters.Clustering | None:
    photos.require(call.typed["by"])
    return clusters.read(**call.typed)


@endpoint(STYLISTS, takes=Cut, lists=Cluster)
def cluster_list(call: Call) -> Any:
    """The largest first, numbered as in the `clusters` export."""
    found = _cut(call)
    placed = found.clusters if found and (found.labels >= 0).any() else []
    tiles = {p.pk: p for p in in_order([pk for cluster in placed for pk in cluster.samples])}
    return [
        c._asdict() | {"cluster": c.label + 1, "samples": [tiles[pk] for pk in c.samples]}
        for c in placed
    ]


@endpoint(STYLISTS, takes=Cut, gives=Dendrogram)
def cluster_tree(call: Call) -> Any:
    """How the clusters join. The higher a join, the less alike its two sides."""
    if (found := _cut(call)) is None:
        return {"clusters": [], "lines": []}
    drawn = found.dendrogram()
    return {"clusters": (drawn.order + 1).tolist(), "lines": drawn.segments.tolist()}


def _points(rows: list[np.ndarray]) -> list[dict[str, Any]]:
    tiles = in_order([int(row[0]) for row in rows])
    return [
        {"product": tile, "cluster": label + 1, "x": x, "y": y}
        for tile, (_, label, x, y) in zip(tiles, rows, strict=True)
    ]


@endpoint(STYLISTS, takes=Cut, lists=Point, load=_points)
def style_map(call: Call) -> Any:
    """Every active product that the space can place."""
    if (found := _cut(call)) is None:
        return []
    ids, positions = found.on_the_map
    return np.column_stack([ids, found.labels[ids], positions])


def _tuning() -> dict[str, Any]:
    now, figures = tuning.current(), stages.figures(jobs.COMPONENTS)
    return {"pinned": now.components, "weights": now.weights, "figures": figures}


@endpoint(ADMINS, gives=Tuning)
def dimensions(call: Call) -> Any:
    return _tuning()


@endpoint(ADMINS, takes=TuningEdit, gives=Tuning)
def tune(call: Call) -> Any:
    """Weights that you leave out stay as they are. The style space is then rebuilt."""
    now, weights = tuning.current(), call.typed.get("weights", {})
    known = {str(tuning.CATEGORY), *(str(attribute.pk) for attribute in index.current().attributes)}
    if unknown := weights.keys() - known:
        raise Refused(f"No attribute has the id “{min(unknown)}”.")
    merged = {int(pk): float(weight) for pk, weight in (now.weights | weights).items()}
    tuning.change(call.typed.get("pinned", now.components), merged)
    return _tuning()


def _filled(call: Call, pk: int | None) -> MatchRule:
    rule = MatchRule() if pk is None else get_object_or_404(MatchRule, pk=pk)
    return checked(RuleForm, rules.as_now(rule) | call.typed).fill(rule)


@endpoint(ADMINS, lists=Rule)
def rule_list(call: Call) -> Any:
    return [rules.as_now(rule) for rule in MatchRule.objects.order_by("pk")]


@endpoint(ADMINS, takes=RuleEdit, gives=Rule, status=201)
def add_rule(call: Call) -> Any:
    rules.save(rule := _filled(call, None))
    return rules.as_now(rule)


@endpoint(ADMINS, takes=RuleEdit, gives=Rule)
def edit_rule(call: Call, pk: int) -> Any:
    rules.save(rule := _filled(call, pk))
    return rules.as_now(rule)


@endpoint(ADMINS)
def delete_rule(call: Call, pk: int) -> None:
    get_object_or_404(MatchRule, pk=pk).delete()


@endpoint(ADMINS, takes=Trial, gives=shape("MatchRulePreview", similar=Similar(many=True)))
def preview_rule(call: Call) -> Any:
    """The pieces that would be similar to `sku` under this rule. Nothing is saved."""
    rule, anchor = (
        _filled(call, call.typed.get("id")),
        get_object_or_404(Product, sku=call.typed["sku"]),
    )
    others = MatchRule.objects.exclude(pk=rule.pk or 0).select_related("category")
    return {"similar": similar_to(anchor, [*others, rule])}


@endpoint(ADMINS, gives=Evaluation)
def backtest(call: Call) -> Any:
    """Every strategy on this shop's own history, in the rows that `stylespace evaluate` prints."""
    rows = evaluation.rows(stages.figures(jobs.BACKTEST))
    return {
        "updating": owed().filter(name=jobs.BACKTEST).exists(),
        "rows": [dict(zip(evaluation.HEADER, row, strict=True)) for row in rows],
    }


@endpoint(ADMINS)
def backtest_again(call: Call) -> None:
    evaluation.ask_again()
