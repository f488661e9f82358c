"""The pages on what members say, and its panels on a product's and a member's page."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recommender.comments import editing, reports, supply
from recommender.comments.models import Theme
from stylespace.core.pages import back, first_id, wants_csv
from stylespace.core.panels import Panel
from stylespace.core.roles import Request, for_admins, for_stylists
from stylespace.core.tables.writing import csv_response

SHOWN = 6


def _overview(request: Request, kind: str) -> HttpResponseBase:
    hidden = "hidden" in request.GET
    themes = list(reports.listed(kind, hidden))
    if wants_csv(request):
        return csv_response(f"{kind}-themes", reports.HEADER, reports.rows(themes))
    summary, quotes = reports.summary(kind), reports.quotes(themes)
    moving = supply.moving() if kind == "request" and not hidden else []
    context = {
        "kind": kind,
        "summary": summary,
        "themes": [(t, t.comments / (summary["comments"] or 1), quotes[t.pk]) for t in themes],
        "moving": moving,
        "chart": reports.chart(([row["theme"] for row in moving] or themes)[:3], summary),
        "hidden": hidden,
        "hidden_count": reports.listed(kind, hidden=True).count(),
    }
    return render(request, "recommender/themes/themes.html", context)


@for_stylists
def feedback(request: Request) -> HttpResponseBase:
    return _overview(request, "feedback")


@for_stylists
def requests(request: Request) -> HttpResponseBase:
    return _overview(request, "request")


@for_stylists
def stock(request: Request) -> HttpResponseBase:
    header = "theme direction recent_share earlier_share matched_on in_stock sold_out".split()
    rows = (
        row | {"theme": str(row["theme"]), "matched_on": ", ".join(row["matched_on"])}
        for row in supply.moving()
    )
    return csv_response("requests", header, [[row[name] for name in header] for row in rows])


@for_stylists
def theme(request: Request, pk: int) -> HttpResponseBase:
    theme = get_object_or_404(Theme, pk=pk)
    if theme.merged_into:
        return redirect(theme.merged_into)
    summary, products = reports.summary(theme.kind), reports.said_of_most(theme)
    if wants_csv(request):
        rows = [(row["product"].sku, row["comments"], row["of"]) for row in products]
        return csv_response("said-of", ["sku", "comments", "all_comments"], rows)
    context = {
        "theme": theme,
        "summary": summary,
        "quotes": reports.quotes([theme])[pk],
        "products": products,
        "chart": reports.chart([theme], summary),
        "stock": supply.matching(theme) if theme.kind == "request" else None,
        "others": sorted(reports.listed(theme.kind).exclude(pk=pk), key=str),
    }
    return render(request, "recommender/themes/theme.html", context)


@for_admins
@require_POST
def change(request: Request, pk: int) -> HttpResponseBase:
    sent = request.POST
    typed: dict[str, Any] = {
        "name": sent.get("name"),
        "hidden": sent.get("hidden") == "yes",
        "merged_into": first_id(sent, "merged_into") or None,
    }
    theme = get_object_or_404(Theme, pk=pk)
    editing.change(theme, **{key: value for key, value in typed.items() if key in sent})
    messages.success(request, "Saved. It stays so when themes are found again.")
    return redirect(theme)


@for_admins
@require_POST
def find_again(request: Request) -> HttpResponseBase:
    editing.find_again()
    return back(request)


def _panel(rows: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The commonest themes, and any verdict on size that is not rare."""
    verdicts = [row for row in rows[SHOWN:] if row["theme"].side and row["share"] >= 0.05]
    return {"rows": rows[:SHOWN] + verdicts} if rows else None


PANELS = (
    Panel(
        "recommender/themes/product_panel.html",
        lambda request, product: (
            _panel(reports.of_product(product)) if request.user.can_style else None
        ),
        40,
        "beside",
    ),
    Panel(
        "recommender/themes/desk_panel.html",
        lambda request, desk: _panel(reports.of_member(desk.member)),
        40,
        "beside",
        "member",
    ),
)
