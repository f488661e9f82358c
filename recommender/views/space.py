"""The style map and the clusters."""

from functools import lru_cache
from typing import Any

import numpy as np
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.html import json_script

from catalog.browsing import listing
from catalog.models import Product
from catalog.products import in_order
from catalog.signals import TAGS
from catalog.taxonomy import index
from catalog.vision import encoded
from recommender.space import clusters, jobs, photos
from recommender.space.clusters import Clustering
from stylespace.core import stamps
from stylespace.core.pages import first_id, ids_in, page_of, wants_csv
from stylespace.core.roles import Request, for_stylists
from stylespace.core.tables.kinds import Wanted
from stylespace.core.tables.writing import csv_response
from stylespace.core.templatetags.pages import hue

LEGEND = 20


def _clustering(request: Request) -> tuple[str, Clustering | None]:
    by = request.GET.get("by", "")
    by = by if by in jobs.MAPS else clusters.usual_space()
    found = clusters.read(by, first_id(request.GET, "count"))
    return by, found if found and (found.labels >= 0).any() else None


def _page(request: Request, name: str, context: dict[str, Any]) -> HttpResponse:
    if context["by"] == "photo":  # The template calls whichever it needs.
        context |= {"behind": encoded.notice, "why_missing": photos.why_missing}
    return render(request, f"recommender/{name}.html", context)


def _groups(colour: str, found: Clustering) -> tuple[np.ndarray, dict[int, str]]:
    """Each product's group, and the groups' names. -1 is none."""
    taxonomy, size = index.current(), len(found.labels)
    if colour == "category":
        return listing.current().category[:size], {row.pk: row.name for row in taxonomy.categories}
    if attribute := taxonomy.all_attributes.get(max(ids_in([colour]), default=0)):
        names = {value.pk: value.name for value in taxonomy.values(attribute)}
        products, values = listing.all_tags()
        own, groups = np.isin(values, list(names)) & (products < size), np.full(size, -1)
        groups[products[own]] = values[own]
        return groups, names
    return found.labels, {cluster.label: cluster.name for cluster in found.clusters}


@lru_cache(maxsize=3)
def _drawing(found: Clustering, colour: str, tags_stamp: str) -> dict[str, Any]:
    """The legend, and the points already written out: a big shop's take a tenth of a second."""
    shown, positions = found.on_the_map
    groups, names = _groups(colour, found)
    kinds, counts = np.unique(groups[shown], return_counts=True)
    ranked = [(g, n) for n, g in sorted(zip(-counts, kinds.tolist(), strict=True)) if g in names]
    # A cluster's colour goes with its number, which it keeps. The others' go by rank.
    legend = [
        {
            "colour": hue(group if groups is found.labels else rank),
            "group": group,
            "name": names[group],
            "count": -int(count),
        }
        for rank, (group, count) in enumerate(ranked[:LEGEND])
    ]
    x, y = positions.T.tolist()
    points = {"ids": shown.tolist(), "x": x, "y": y, "groups": groups[shown].tolist()}
    return {"legend": legend, "points": x and json_script(points | {"legend": legend}, "points")}


@for_stylists
def style_map(request: Request) -> HttpResponse:
    by, found = _clustering(request)
    colour = request.GET.get("colour", "")
    context: dict[str, Any] = {"by": by, "colour": colour, "attributes": index.current().attributes}
    if found:
        context |= _drawing(found, colour, stamps.current(TAGS) if colour.isdecimal() else "")
    return _page(request, "map", context)


@for_stylists
def tile(request: Request, pk: int) -> HttpResponse:
    return render(request, "components/tile.html", {"product": get_object_or_404(Product, pk=pk)})


@for_stylists
def cluster_list(request: Request) -> HttpResponseBase:
    by, found = _clustering(request)
    if found is None:
        return _page(request, "clusters", {"by": by})
    if wants_csv(request):
        rows = clusters.EXPORT.rows(Wanted(choices={"by": by}, count=found.count))
        return csv_response("clusters", clusters.EXPORT.header, rows)
    if chosen := [c for c in found.clusters if c.label + 1 == first_id(request.GET, "cluster")]:
        own = (found.labels == chosen[0].label) & listing.current().active[: len(found.labels)]
        page = page_of(request, np.flatnonzero(own).tolist(), 48)
        listed = {"by": by, "cluster": chosen[0], "page": page, "products": in_order(list(page))}
        return _page(request, "clusters", listed)
    drawn = found.dendrogram()
    by_label = {cluster.label: cluster for cluster in found.clusters}
    products = {p.pk: p for p in in_order([pk for c in found.clusters for pk in c.samples])}
    height = drawn.segments[:, [1, 3]].max(initial=0) or 1
    # Turned on its side, with a leaf beside each cluster's row.
    lines = "".join(
        f"M{100 - 98 * y0 / height:.1f} {x0 + 0.5}L{100 - 98 * y1 / height:.1f} {x1 + 0.5}"
        for x0, y0, x1, y1 in drawn.segments.tolist()
    )
    rows_shown = [
        (by_label[label], [products[pk] for pk in by_label[label].samples])
        for label in drawn.order.tolist()
    ]
    context = {
        "by": by,
        "count": found.count,
        "most": clusters.MOST,
        "rows": rows_shown,
        "lines": lines,
    }
    return _page(request, "clusters", context)
