"""The admin's pages for the space's dimensions and weights, the match rules and the evaluation."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from catalog.files.skus import Skus
from catalog.models import Product
from catalog.taxonomy import index
from catalog.views.fields import TicksField
from recommender.candidates import evaluation
from recommender.models import MatchRule
from recommender.space import jobs, rules, stages, tuning
from recommender.space.similar import similar_to
from stylespace.core import charts
from stylespace.core.jobs.running import owed
from stylespace.core.pages import form_page, posted, wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response


def _weight(**options: Any) -> forms.FloatField:
    return forms.FloatField(
        min_value=0, max_value=10, widget=forms.NumberInput({"step": "any"}), **options
    )


@for_admins
def dimensions(request: Request) -> HttpResponseBase:
    figures, now = stages.figures(jobs.COMPONENTS), tuning.current()
    curve = figures.get("curve", [])
    if wants_csv(request):
        header = ("components", "silhouette", "shuffled", "gap", "variance", "recall")
        return csv_response(
            "dimensions", header, ([point[name] for name in header] for point in curve)
        )
    weighed = {tuning.CATEGORY: "The product's category"} | {
        a.pk: a.name for a in index.current().attributes
    }
    weights = tuning.weights_now(index.current())
    form = forms.Form(**posted(request))
    form.fields["pinned"] = forms.IntegerField(
        label="Pin the number of dimensions",
        min_value=1,
        max_value=200,
        required=False,
        initial=now.components,
    )
    for pk, name in weighed.items():
        form.fields[str(pk)] = _weight(label=name, initial=weights.get(pk, 1), required=False)

    def save(form: forms.Form) -> HttpResponse:
        typed = form.cleaned_data
        tuning.change(
            typed["pinned"], {pk: typed[str(pk)] for pk in weighed if typed[str(pk)] is not None}
        )
        messages.success(request, "Saved. The style space is being rebuilt.")
        return redirect("dimensions")

    labels = {"gap": "Beyond chance", "silhouette": "Real tags", "shuffled": "Shuffled tags"}
    series = {label: [point[name] for point in curve] for name, label in labels.items()}
    chart = charts.lines([point["components"] for point in curve], series)
    return form_page(
        request, form, save, "recommender/dimensions.html", figures=figures, chart=chart, tuning=now
    )


def _keys() -> list[tuple[str, str]]:
    fixed = [
        ("size", "Size in stock"),
        ("colour", "Variant colour"),
        ("category", "Category"),
        ("brand", "Brand"),
    ]
    return fixed + [(str(attribute.pk), attribute.name) for attribute in index.current().attributes]


def _keys_field(label: str, help_text: str) -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple({"class": "chips"})
    return forms.MultipleChoiceField(
        label=label, help_text=help_text, choices=_keys, widget=widget, required=False
    )


class RuleForm(forms.Form):
    category = forms.TypedChoiceField(
        label="For products in",
        help_text="A category's own rule replaces the general one.",
        choices=lambda: (
            [("", "Any category without a rule")]
            + [(c.pk, c.name) for c in index.current().categories]
        ),
        coerce=int,
        empty_value=None,
        required=False,
    )
    must = _keys_field("A similar piece must have the same", "The rest are dropped.")
    prefer = _keys_field("It counts in full if it also has the same", "")
    alpha = _weight(label="α: weight of a full match")
    beta = _weight(label="β: weight of the others")
    price_boost = _weight(label="Boost for a close price")
    views_boost = _weight(label="Boost for views")
    new_boost = _weight(label="Boost for newness")
    never = TicksField("categories", label="Never mix it with")
    sku = forms.CharField(label="Preview on the SKU", required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("never") and not self.cleaned_data.get("category"):
            self.add_error("never", "Choose the category that these may not be mixed with.")

    def fill(self, rule: MatchRule) -> MatchRule:
        for name, value in self.cleaned_data.items():
            setattr(rule, "category_id" if name == "category" else name, value)
        return rule


@for_admins
def rule_list(request: Request) -> HttpResponse:
    names, taxonomy = dict(_keys()), index.current()

    def named(rule: MatchRule, part: str) -> str:
        return ", ".join(names[key] for key in rules.as_now(rule)[part] if key in names)

    rows = [
        (
            rule,
            named(rule, "must"),
            named(rule, "prefer"),
            [taxonomy.category(pk) for pk in rule.never],
        )
        for rule in MatchRule.objects.select_related("category").order_by("pk")
    ]
    in_force = rules.in_force([row[0] for row in rows], taxonomy).values()
    return render(request, "recommender/rules.html", {"rows": rows, "in_force": in_force})


@for_admins
def edit_rule(request: Request, pk: int | None = None) -> HttpResponse:
    rule, taxonomy = (
        MatchRule() if pk is None else get_object_or_404(MatchRule, pk=pk),
        index.current(),
    )
    if pk and "delete" in request.POST:
        rule.delete()
        return redirect("rules")
    # A category's rule replaces the general one, so a new rule starts from that.
    model = rule if pk else MatchRule.objects.filter(category=None).first() or rule
    own = {name: rules.as_now(rule)[name] for name in ("category", "never")}
    form = RuleForm(initial=rules.as_now(model) | own, **posted(request))
    if form.is_valid():
        form.fill(rule)
    sku = request.POST.get("sku", "").strip()
    category = rule.category_id and taxonomy.category(rule.category_id)
    anchors = Product.objects.filter(status=Product.Status.ACTIVE, in_stock=True)
    anchors = anchors.filter(category=category) if category else anchors
    anchor = (Product.objects.filter(pk=Skus().find(sku) or 0) if sku else anchors).first()
    trial = [*MatchRule.objects.exclude(pk=pk or 0).select_related("category"), rule]
    context = {"anchor": anchor, "similar": anchor and similar_to(anchor, trial), "rule": rule}
    if request.headers.get("HX-Request"):
        return render(request, "recommender/rule_preview.html", context | {"errors": form.errors})

    def save(form: RuleForm) -> HttpResponse:
        rules.save(rule)
        return redirect("rules")

    return form_page(request, form, save, "recommender/rule.html", **context)


@for_admins
def evaluation_page(request: Request) -> HttpResponseBase:
    if request.method == "POST":
        evaluation.ask_again()
        return redirect("evaluation")
    report = stages.figures(jobs.BACKTEST)
    if wants_csv(request):
        return csv_response("evaluation", evaluation.HEADER, evaluation.rows(report))
    strategies = report["strategies"] if report.get("members") else {}
    ranked = sorted(strategies.items(), key=lambda item: -item[1]["recall"]["mean"])
    context = {
        "report": report,
        "rows": [(name, own, evaluation.by_history(own)) for name, own in ranked],
        "top": max((own["recall"]["high"] for _, own in ranked), default=0) or 1,
        "split": report.get("split_day")
        and datetime.fromtimestamp(report["split_day"] * 86_400, UTC),
        "updating": owed().filter(name=jobs.BACKTEST).exists(),
    }
    return render(request, "recommender/evaluation.html", context)
